import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from './support/app'
import {
  button,
  choose,
  confirmImport,
  expectRun,
  patientRows,
  saving,
  tab,
} from './support/screens'

const markup = '<b class=planted>x</b>'

test('markup in ids, columns and values stays text, and training rows leave only by choice', async ({
  app,
  folder,
}) => {
  const { page } = app
  async function expectText(text: string) {
    await expect(page.getByText(text).filter({ visible: true }).first()).toBeVisible()
    await expect(page.locator('.planted')).toHaveCount(0)
  }
  async function bringIn(name: string, header: string[], row: (n: number) => unknown[]) {
    const path = join(folder, name)
    const rows = Array.from({ length: 20 }, (_, n) => [`${markup}${n}`, ...row(n)].join())
    writeFileSync(path, [['patient', ...header].join(), ...rows].join('\n'))
    await app.drop(page.locator('.drop-area'), path)
    await expectText(header[0])
    await confirmImport(page)
  }
  await app.createWorkspace(join(folder, 'workspace'))
  await bringIn('clinical.csv', [`kind ${markup}`, '__proto__'], (n) => [
    n % 2 ? `</svg>${markup}` : 'constructor',
    n,
  ])
  const features = Array.from({ length: 50 }, (_, k) => `f${k} ${markup}`)
  await bringIn('texture.csv', features, (n) =>
    features.map((_, k) => ((n * 37 + k * k * n) % 23) / 7 + (k === 0 ? 4 * (n % 2) : 0)),
  )
  await patientRows(page).first().click()
  await expect(page.getByRole('heading', { name: `${markup}0` })).toBeVisible()
  await expectText('__proto__')

  await app.menu('study')
  await button(page, /^your own/i).click()
  await choose(page, 'Predict', /^kind/)
  await expect(button(page, 'texture')).toHaveAttribute('aria-pressed', 'true')
  await page.getByRole('textbox', { name: 'Name', exact: true }).fill(markup)
  await button(page, '__proto__').click()
  await expect(page.getByRole('complementary')).toContainText('Features50')
  await button(page, 'Run the study').click()
  await expectRun(page, 1)
  await expectText(`Can this method predict kind ${markup}?`)
  for (const name of ['What mattered', 'Cohort and quality', 'Predictions', 'Browse features']) {
    await tab(page, name)
    await expect(page.getByRole('tabpanel')).toContainText(markup)
    await expectText(markup)
  }
  await app.menu('study')
  await page.getByRole('option', { name: /^Models/ }).click()
  await button(page, 'Add to Models').click()
  await choose(page, 'Learner', /^knn/)
  await button(page, 'Run the study').click()
  await expectRun(page, 2)
  await tab(page, 'Compare runs')
  await expectText(`#1 ${markup}`)
  await app.menu('models')
  await expectText(`f0 ${markup}`)

  // The newer model is made of training rows.
  await button(page, 'Export…').click()
  const dialog = page.getByRole('dialog')
  await expect(button(dialog, 'Export…')).toBeDisabled()
  await dialog.getByText('Export it with the training rows').click()
  await saving(app, join(folder, 'neighbours.gyrus'), () => button(dialog, 'Export…').click())
})
