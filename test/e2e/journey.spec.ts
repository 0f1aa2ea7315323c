import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { gyrus } from '../support/cli'
import { noReferenceData, referencePath } from '../support/reference-data'
import { expect, test } from './support/app'
import {
  button,
  checkAccessibility,
  choose,
  confirmImport,
  expectRun,
  fromMenu,
  patientRows,
  patiently,
  saving,
  tab,
} from './support/screens'
import { paneOf } from './support/viewer'

test('real patients go from a manifest to results that equal the command line, and a mask edit redoes one exam', async ({
  app,
  folder,
}) => {
  test.skip(noReferenceData, 'The reference data are absent.')
  test.setTimeout(2 * patiently.timeout)
  const { page } = app
  const manifest = referencePath('glioma', 'manifest.csv')
  await app.createWorkspace(join(folder, 'workspace'))

  await app.drop(page.getByText('Drop a folder or a table here'), manifest)
  await expect(page.getByRole('dialog')).toContainText('Patients with the event: 16. Censored: 3.')
  await confirmImport(page)
  await expect(page.getByText('24 patients', { exact: true })).toBeVisible()
  await button(page, 'Name the labels…').click()
  await choose(page, 'Label names', /BraTS 2017/)
  await button(page, 'Name').click()
  await patientRows(page).first().click()
  await expect(page.getByRole('complementary', { name: 'Patient details' })).toContainText('oedema')

  await app.menu('study')
  await button(page, /^tumour-regions/i).click()
  await button(page, 'Run the study').click()
  await expect(page.getByText('The study is running')).toBeVisible()

  // The window works on while the study runs.
  await app.menu('review')
  const cards = page.getByRole('listbox', { name: /worst first/ }).getByRole('option')
  await expect(cards.first()).toBeVisible()
  await button(page, /^Accept A/).click()
  await expect(cards.filter({ hasText: 'Accepted' })).toHaveCount(1)
  await app.menu('results')
  await expectRun(page, 1)

  const fromWindow = await saving(app, join(folder, 'window'), () =>
    fromMenu(page, 'Export', /^Results/),
  )
  const fromCommand = join(folder, 'command')
  const ran = gyrus(
    'run',
    'tumour-regions',
    '--manifest',
    manifest,
    '--workspace',
    join(folder, 'other'),
    '--out',
    fromCommand,
  )
  expect(ran.status, ran.stderr).toBe(0)
  const read = (...parts: string[]) => readFileSync(join(...parts), 'utf8')
  for (const name of ['features.csv', 'predictions.csv', 'results.json'])
    expect(read(fromWindow, name) === read(fromCommand, name), name).toBe(true)
  expect(readdirSync(fromWindow)).toEqual(
    expect.arrayContaining(['report.html', 'model.gyrus', 'study.yaml']),
  )
  const { headline } = JSON.parse(read(fromCommand, 'results.json'))
  await expect(page.getByRole('region', { name: 'Headline' })).toContainText(
    `${headline.value.toFixed(2)}95% interval ${headline.low.toFixed(2)}–${headline.high.toFixed(2)}`,
  )

  const edited = 'Brats17_2013_2_1'
  await tab(page, 'Predictions')
  await page.getByRole('row', { name: `${edited} oedema` }).click()
  await expect(page.getByRole('heading', { name: edited })).toBeVisible()
  const axial = paneOf(page, 'Axial')
  await expect(axial.locator('[data-drawn]')).toBeVisible()
  await axial.press('b')
  await axial.click()
  await button(page, /^Save version/).click()
  await expect(page.getByText('Saved as version 2')).toBeVisible()
  await button(page, 'Back').click()

  await expect(page.getByText(`Out of date: ${edited} changed.`)).toBeVisible()
  await tab(page, 'Summary')
  await button(page, 'Bring up to date').click()
  await expectRun(page, 2)
  await expect(page.getByRole('option', { name: /Out of date/ })).toHaveText([/#1/])
  await tab(page, 'Cohort and quality')
  await expect(page.getByText('Measured 1 of 24 exams in this run')).toBeVisible()
  const again = await saving(app, join(folder, 'again'), () => fromMenu(page, 'Export', /^Results/))
  const before = new Set(read(fromWindow, 'features.csv').split('\n'))
  const changed = read(again, 'features.csv')
    .split('\n')
    .filter((line) => !before.has(line))
  expect(changed.length).toBeGreaterThan(0)
  expect(changed.filter((line) => !line.includes(edited))).toEqual([])

  await tab(page, 'Compare runs')
  await expect(page.getByText('These runs have the same settings.')).toBeVisible()
  await expect(page.getByRole('figure', { name: 'ROC curves' })).toContainText('Run 1')
  await checkAccessibility(app)
})
