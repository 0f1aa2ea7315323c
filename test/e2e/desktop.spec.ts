import { spawnSync } from 'node:child_process'
import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { parse } from 'csv-parse/sync'
import { distance } from '../../main/engine/editing/vectors'
import { indexToWorld } from '../../main/engine/image/geometry'
import { centredGrid, lesionMm } from '../support/ball-head'
import { csvOf, scanStudy } from '../support/synthetic-scans'
import { type App, expect, test } from './support/app'
import {
  button,
  choose,
  confirmImport,
  fromMenu,
  patientRows,
  saving,
  tab,
} from './support/screens'
import { lesionLevel, middleOfGrey, openExam, paneOf, reviewBallHeads } from './support/viewer'

const supportPath = (name: string) => fileURLToPath(new URL(`support/${name}`, import.meta.url))

async function savedMask({ page, call }: App, patient: string) {
  await button(page, /^Save version/).click()
  await expect(page.getByText('Saved as version 1')).toBeVisible()
  const { exam } = await call('viewing.exam', { patient })
  return call('viewing.labels', { key: exam.segmentations[0].key })
}

test('a draft is restored after the process is killed', async ({ launch, folder }) => {
  const killed = spawnSync(
    process.execPath,
    ['--import', 'tsx', supportPath('draw-and-be-killed.ts'), folder],
    // A killed browser leaves its temporary files behind.
    { encoding: 'utf8', timeout: 120_000, env: { ...process.env, TMPDIR: folder } },
  )
  expect(killed.stdout, killed.stderr).toContain('size')

  const app = await launch()
  const { page } = app
  await page.getByRole('button', { name: /^workspace/ }).click()
  await page.getByRole('button', { name: 'Review' }).click()
  await openExam(page, 'First')
  await expect(page.getByText('were restored')).toBeVisible()
  const { box } = await savedMask(app, 'First')
  expect(box).toEqual(JSON.parse(killed.stdout))
})

test('on a HiDPI screen slices use every pixel, and the brush paints under the pointer', async ({
  launch,
  folder,
}) => {
  const app = await launch({ scaleFactor: 2 })
  const { page } = app
  const grid = centredGrid([47, 53, 39], [3, 3, 3])
  await reviewBallHeads(app, folder, [{ code: 'Sharp', grid, labelled: false }])
  await openExam(page, 'Sharp')
  const axial = paneOf(page, 'Axial')
  const ratio = await axial
    .locator('[data-drawn]')
    .evaluate((canvas: HTMLCanvasElement) => canvas.width / canvas.getBoundingClientRect().width)
  expect(ratio).toBeCloseTo(2, 1)

  // The lesion's centre is four slices above the middle one.
  for (let slice = 0; slice < 4; slice++) await axial.press('PageUp')
  await axial.press('b')
  await page.getByRole('slider', { name: 'Diameter' }).press('Home')
  await axial.click({ position: await middleOfGrey(axial, lesionLevel) })
  const { box } = await savedMask(app, 'Sharp')
  expect(box.size).toEqual([1, 1, 1])
  expect(distance(indexToWorld(grid, box.start), lesionMm)).toBeLessThan(2)
})

// LibreOffice Calc 7.4 saved this synthetic workbook. It has two sheets, a merged title, ids as
// text, dates, booleans, partly bold text, and formulas of which one gives #DIV/0!.
test("a spreadsheet program's workbook is imported, and the export is saved over a file", async ({
  app,
  folder,
}) => {
  const { page } = app
  const dialog = page.getByRole('dialog')
  await app.createWorkspace(join(folder, 'workspace'))
  await app.drop(page.getByText('Drop a folder or a table here'), supportPath('libreoffice.xlsx'))
  await choose(page, 'Sheet', 'Patients')
  await tab(page, 'Survival')
  await choose(page, 'Event', 'Dead')
  await expect(dialog).toContainText('Patients with the event: 3. Censored: 1.')
  await confirmImport(page)
  await expect(patientRows(page)).toHaveCount(4)

  const path = join(folder, 'cohort.csv')
  writeFileSync(path, 'A longer file that was here before.\n'.repeat(100))
  const exportTable = async () => {
    await button(page, 'Export…').click()
    await button(dialog, 'Export…').click()
  }
  await saving(app, path, exportTable)
  const columns = ['patient', 'Age', 'Site', 'Core share', 'survival_days', 'event']
  const rows = parse(readFileSync(path), { columns: true, bom: true })
  expect(rows.map((row) => columns.map((name) => row[name])).sort()).toEqual([
    ['007', '61', 'Müller', '0.25', '365', '1'],
    ['008', '48', 'North', '0.333333333333333', '61', '0'],
    ['010', '73', 'North', '', '10', '1'],
    ['1e5', '', 'South', '0.75', '730', '1'],
  ])
  expect(readdirSync(folder).sort()).toEqual(['cohort.csv', 'profile', 'workspace'])

  await app.willChoose(join(folder, 'workspace', 'workspace.sqlite'))
  await exportTable()
  await expect(page.getByRole('alert')).toContainText('workspace')
  expect((await app.call('workspace.check', {})).problems).toEqual([])
})

test('a dropped model predicts a cohort of tables, which is offered no viewer', async ({
  app,
  folder,
}) => {
  const { page } = app
  const rows = Array.from({ length: 24 }, (_, n) => ({
    patient: `T${n}`,
    kind: n % 2 ? 'B' : 'A',
    age: 40 + ((n * 7) % 30),
    f1: (n % 2) + ((n * 5) % 7) / 4,
    f2: (n * 3) % 11,
  }))
  const path = await app.admit(join(folder, 'features.csv'))
  writeFileSync(path, csvOf(rows))
  await app.createWorkspace(join(folder, 'workspace'))
  await app.call('tables.import', { path, kind: 'features' })
  const { outcome, analysis } = scanStudy
  const study = { outcome, analysis, measurements: [], featureTables: ['features'] }
  await app.call('runs.start', { study })
  const outPath = await app.admit(join(folder, 'sent.gyrus'))
  await app.call('models.export', { modelId: 1, outPath })
  await app.call('models.delete', { id: 1 })
  await page.reload()

  const viewer = button(page, /^(View|Segment)/)
  await patientRows(page).first().dblclick()
  await expect(page.getByRole('complementary')).toContainText('Clinical')
  await expect(viewer).toHaveCount(0)
  await app.menu('results')
  await tab(page, 'Predictions')
  await page.getByRole('row', { name: /^T0 / }).click()
  await expect(page.getByText('Held-out predictions, averaged')).not.toContainText('open')

  await fromMenu(page, 'Run 1', 'Edit its study')
  await expect(
    page.getByRole('listbox', { name: 'Parts of the study' }).getByRole('option'),
  ).toHaveText([/^Essentials/, /^Models/, /^Validation/])

  await app.menu('models')
  await app.drop(page.getByText('No models yet'), path)
  await expect(page.getByRole('alert')).toContainText(/model/)
  await app.drop(page.getByText('No models yet'), outPath)
  await tab(page, 'Apply to new patients')
  await choose(page, 'Cohort of new patients', /24/)
  await button(page, 'Predict').click()
  await expect(page.getByText('What drove it')).toBeVisible()
  await expect(viewer).toHaveCount(0)
})
