import { renameSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Page } from '@playwright/test'
import { centredGrid } from '../support/ball-head'
import { type App, expect, test } from './support/app'
import { openExam, paneOf, reviewBallHeads } from './support/viewer'

const grid = centredGrid([44, 50, 28], [3, 3, 4])
const patients = ['First', 'Second'].map((code) => ({ code, grid, labelled: false }))
const paintedMl = async (page: Page) =>
  Number(/([\d.]+) ml/.exec(await page.getByRole('button', { name: /^tumour/ }).innerText())![1])

/** Leaves the button down. */
async function startStroke(page: Page, x: number) {
  const axial = paneOf(page, 'Axial')
  await axial.press('b')
  await expect(page.getByRole('slider', { name: 'Diameter' })).toBeVisible()
  await axial.hover({ position: { x, y: 150 } })
  await page.mouse.down()
  await axial.hover({ position: { x, y: 200 } })
}

async function reopen({ page }: App) {
  await page.getByRole('button', { name: /^workspace/ }).click()
  await page.getByRole('button', { name: 'Review' }).click()
  await openExam(page, 'First')
  return paintedMl(page)
}

test('a stroke still under way outlasts its exam, its workspace and the window', async ({
  launch,
  folder,
}) => {
  const app = await launch()
  const { page } = app
  await reviewBallHeads(app, folder, patients)
  await openExam(page, 'First')

  await startStroke(page, 160)
  await page.keyboard.press('.')
  await page.mouse.up()
  await expect(page.getByRole('heading', { name: /Second/ })).toBeVisible()
  await page.keyboard.press(',')
  const one = await paintedMl(page)
  expect(one).toBeGreaterThan(0)

  await startStroke(page, 200)
  await app.menu('closeWorkspace')
  await page.mouse.up()
  const two = await reopen(app)
  expect(two).toBeGreaterThan(one)

  await startStroke(page, 240)
  await app.quit()
  expect(await reopen(await launch())).toBeGreaterThan(two)
})

test('a stroke that cannot be written is held until it can', async ({
  launch,
  folder,
  problems,
}) => {
  const app = await launch()
  const { page } = app
  await reviewBallHeads(app, folder, patients)
  await openExam(page, 'First')
  const volumes = join(folder, 'workspace', 'volumes')
  renameSync(volumes, `${volumes}-away`)
  writeFileSync(volumes, 'in the way')
  await startStroke(page, 200)
  await page.mouse.up()
  await expect(
    page.getByRole('alert').filter({ hasText: 'cannot be written' }).first(),
  ).toBeVisible()
  const painted = await paintedMl(page)
  expect(painted).toBeGreaterThan(0)

  await app.willAnswer('Go back')
  await app.menu('closeWorkspace')
  await openExam(page, 'First')
  expect(await paintedMl(page)).toBe(painted)

  rmSync(volumes)
  renameSync(`${volumes}-away`, volumes)
  await app.quit()
  expect(await reopen(await launch())).toBe(painted)
  // Other sequences are fetched ahead, which fails while the volumes are away.
  for (const problem of problems.splice(0)) expect(problem).toContain('status of 500')
})
