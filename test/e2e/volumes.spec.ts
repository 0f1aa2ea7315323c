import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { writeVolume } from '../../main/formats/image'
import { ballHead, centredGrid, lesionMm, sampled } from '../support/ball-head'
import { expect, test } from './support/app'
import { button, checkAccessibility, fromMenu, patiently, saving, tab } from './support/screens'

test('volumes and response need no outcome, and a patient’s visits stand side by side', async ({
  app,
  folder,
}) => {
  const { page } = app
  const grid = centredGrid([64, 72, 28], [2, 2, 4])
  await writeVolume(join(folder, 't1ce.nii'), ballHead(grid))
  const rows = ['patient,exam,t1ce,mask']
  for (const [visit, radiusMm] of [12, 16].entries()) {
    const labelAt = (point: readonly number[]) =>
      Math.hypot(...point.map((mm, axis) => mm - lesionMm[axis])) <= radiusMm ? 4 : 0
    await writeVolume(join(folder, `${visit}.nii`), sampled(grid, labelAt))
    rows.push(`P1,month ${3 * visit},t1ce.nii,${visit}.nii`)
  }
  writeFileSync(join(folder, 'manifest.csv'), rows.join('\n'))
  await app.createWorkspace(join(folder, 'workspace'))
  const path = await app.admit(join(folder, 'manifest.csv'))
  await app.call('cohorts.importManifest', { path, labels: 'brats' })

  await app.menu('study')
  await button(page, /^tumour-volumes/i).click()
  await button(page, 'Run the study').click()
  await expect(page.getByRole('region', { name: 'Summary' })).toContainText(
    '2 exams of 1 patient',
    patiently,
  )
  await checkAccessibility(app)
  const outPath = await saving(app, join(folder, 'results'), () =>
    fromMenu(page, 'Export', /^Results/),
  )
  expect(readFileSync(join(outPath, 'measurements.csv'), 'utf8')).toMatch(
    /^P1,month 3,.*,left,.*,PD\r?$/m,
  )

  await tab(page, 'Response')
  await page.getByRole('link', { name: 'P1 month 3' }).click()
  await button(page, 'Visits side by side').click()
  const visits = page.getByRole('dialog', { name: 'The visits of P1' })
  await expect(visits.getByRole('img')).toHaveCount(2)
  await expect(button(visits, /^month 3/)).toContainText(/enhancing.*\+1\d\d%/)
  await checkAccessibility(app)
  await button(visits, /^month 0/).click()
  await expect(page.getByRole('button', { name: /month 0.*Exam/ })).toBeVisible()
})
