import { join } from 'node:path'
import type { Locator, Page } from '@playwright/test'
import { writeBallHeads } from '../../support/ball-head'
import { type App, expect } from './app'

export async function reviewBallHeads(
  app: App,
  folder: string,
  patients: Parameters<typeof writeBallHeads>[1],
) {
  await app.createWorkspace(join(folder, 'workspace'))
  const path = await app.admit(await writeBallHeads(folder, patients))
  await app.call('cohorts.importManifest', { path })
  await app.menu('review')
}

export const paneOf = (page: Page, plane: string) =>
  page.getByRole('application', { name: new RegExp(`^${plane}`) })

export async function openExam(page: Page, code: string) {
  await page.getByRole('option', { name: code }).dblclick()
  await expect(paneOf(page, 'Sagittal').locator('[data-drawn]')).toBeVisible()
}

/** The middle of the pixels in a pane that are grey and lighter than a level, from its top left. */
export function middleOfGrey(pane: Locator, level: number) {
  return pane.locator('[data-drawn]').evaluate(async (canvas: HTMLCanvasElement, level) => {
    await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)))
    const { width, height } = canvas
    // Chromium warns of repeated reads from a canvas that was not made for them.
    const copy = new OffscreenCanvas(width, height).getContext('2d')!
    copy.drawImage(canvas, 0, 0)
    const { data } = copy.getImageData(0, 0, width, height)
    let [x, y, count] = [0, 0, 0]
    for (let at = 0; at < width * height; at++) {
      if (data[4 * at] <= level || data[4 * at] !== data[4 * at + 2]) continue
      x += (at % width) + 0.5
      y += Math.floor(at / width) + 0.5
      count++
    }
    const scale = canvas.getBoundingClientRect().width / width / count
    return { x: x * scale, y: y * scale }
  }, level)
}

export const lesionLevel = 150
export const headLevel = 30
