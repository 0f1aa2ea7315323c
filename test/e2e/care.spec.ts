import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { readVolume, writeVolume } from '../../main/formats/image'
import { readSegmentation } from '../../main/formats/segmentation'
import { centredGrid, inLesion, maskOf } from '../support/ball-head'
import { csvOf, scanStudy, syntheticScans } from '../support/synthetic-scans'
import { expect, test } from './support/app'
import { button, choose, expectRun, fromMenu, saving, tab } from './support/screens'
import { openExam, paneOf, reviewBallHeads } from './support/viewer'

test('masks are exported, space is reclaimed without the drafts, and damage is repaired', async ({
  app,
  folder,
}) => {
  const { page } = app
  const dialog = page.getByRole('dialog')
  const grid = centredGrid([44, 50, 28], [3, 3, 4])
  await reviewBallHeads(app, folder, [{ code: 'P', grid }])
  await openExam(page, 'P')
  await paneOf(page, 'Axial').press('b')
  await expect(button(page, 'Stop editing')).toBeVisible()
  await paneOf(page, 'Axial').click()
  await app.menu('cohort')

  for (const [name, option] of [
    ['slicer', /Slicer/],
    ['nifti', /NIfTI/],
  ] as const) {
    mkdirSync(join(folder, name))
    const path = await saving(app, join(folder, name), async () => {
      await button(page, 'Export…').click()
      await choose(page, 'What', option)
      await button(dialog, 'Export…').click()
    })
    const [file, ...others] = readdirSync(path)
    expect(others).toEqual([])
    const { layers } = await readSegmentation(join(path, file))
    expect(Buffer.compare(layers[0] as Uint8Array, maskOf(grid, inLesion).voxels)).toBe(0)
  }

  const volumePath = (key: string) => join(folder, 'workspace', 'volumes', `${key}.nrrd`)
  writeFileSync(volumePath('e'.repeat(32)), 'a stray')
  await fromMenu(page, 'Manage', /care/)
  await button(dialog, 'Reclaim').click()
  await expect(dialog).toContainText('Removed 1 file,')
  expect(existsSync(volumePath('e'.repeat(32)))).toBe(false)
  await dialog.getByText('Also reclaim').click()
  await button(dialog, 'Reclaim').click()
  await expect.poll(() => readdirSync(join(folder, 'workspace', 'derived'))).toEqual([])
  const { exam, draft } = await app.call('viewing.exam', { patient: 'P' })
  expect(existsSync(volumePath(draft!.key))).toBe(true)

  const damaged = volumePath(exam.scans[0].key)
  writeFileSync(damaged, 'not a volume')
  await button(dialog, 'Close').last().click()
  await app.menu('review')
  await button(page, 'Check quality').click()
  await expect(page.getByRole('region', { name: 'Messages' })).toContainText(
    'could not be scored:P',
  )
  await app.menu('cohort')
  await fromMenu(page, 'Manage', /care/)
  await button(dialog, 'Check').click()
  await expect(dialog).toContainText('is damaged')
  await expect(dialog).not.toContainText('--')
  await button(dialog, 'Repair').click()
  await expect(dialog).toContainText('was damaged, and is removed')
  await expect(button(dialog, 'Repair')).toBeHidden()
  await app.call('cohorts.importManifest', { path: join(folder, 'manifest.csv') })
  await button(dialog, 'Check').click()
  await expect(dialog).toContainText('are undamaged')
})

test('a run is repeated exactly, and names the exam that it could not measure', async ({
  app,
  folder,
}) => {
  const { page } = app
  const path = await app.admit(join(folder, 'manifest.csv'))
  writeFileSync(path, csvOf(await syntheticScans(folder, 9)))
  const { grid, voxels } = await readVolume(join(folder, '8_flair.nii'))
  await writeVolume(join(folder, '8_flair.nii'), { grid, voxels: voxels.fill(0) })
  await app.createWorkspace(join(folder, 'workspace'))
  await app.call('cohorts.importManifest', { path })
  await app.call('runs.start', { study: scanStudy })
  await app.menu('results')
  await expectRun(page, 1)
  await fromMenu(page, 'Run 1', /Repeat/)
  await expectRun(page, 2)
  await expect(page.getByRole('region', { name: 'Messages' })).toContainText(/left out:.*CANARY-8/)
  const [first, second] = await Promise.all([1, 2].map((id) => app.call('runs.get', { id })))
  expect(second.results).toEqual(first.results)
})

test("a point opens its own visit, where a patient's visits have ids of their own", async ({
  app,
  folder,
}) => {
  const { page } = app
  const path = await app.admit(join(folder, 'manifest.csv'))
  const rows = await syntheticScans(folder, 18)
  const codes = rows.map((_, n) => (n < 16 ? `P${n}_11` : `P2_${n + 5}`))
  writeFileSync(
    path,
    csvOf(rows.map((row, n) => ({ ...row, patient: codes[n], kind: n < 16 ? row.kind : 'A' }))),
  )
  await app.createWorkspace(join(folder, 'workspace'))
  await app.call('cohorts.importManifest', { path })
  const { id } = await app.call('runs.start', { study: scanStudy })
  const { results } = await app.call('runs.get', { id })
  expect(results.cohort.patients).toBe(16)
  await app.menu('results')
  await expectRun(page, 1)
  await tab(page, 'Browse features')
  await page.locator('[data-patient=P2_21]').dispatchEvent('click')
  await expect(page.getByRole('heading', { name: 'P2_21' })).toBeVisible()
})
