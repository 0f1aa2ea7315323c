import { writeFileSync } from 'node:fs'
import { loadavg } from 'node:os'
import { join } from 'node:path'
import { noReferenceData, referencePath } from '../support/reference-data'
import { expect, test } from './support/app'
import { patientRows } from './support/screens'

test('a 240 x 240 x 155 scan is shown, and timed', async ({ app, folder }) => {
  test.skip(noReferenceData, 'The reference data are absent.')
  const { page } = app
  const file = (part: string) =>
    referencePath('glioma', 'Brats18_CBICA_ABM_1', `Brats18_CBICA_ABM_1_${part}.nii.gz`)
  const path = await app.admit(join(folder, 'manifest.csv'))
  writeFileSync(path, `patient,t1ce,mask\nABM,${file('t1ce')},${file('seg')}`)
  await app.createWorkspace(join(folder, 'workspace'))
  await app.call('cohorts.importManifest', { path })

  // From Cohort, since Review would have fetched the scan ahead.
  const ms = await patientRows(page).evaluate(async (row) => {
    const start = performance.now()
    row.dispatchEvent(new MouseEvent('dblclick', { bubbles: true }))
    do await new Promise(requestAnimationFrame)
    while (document.querySelectorAll('[data-drawn=t1ce]').length < 3)
    await new Promise(requestAnimationFrame)
    return performance.now() - start
  })
  console.log(`Three planes were on screen in ${Math.round(ms)} ms, at a load of ${loadavg()[0]}.`)
  // The aim is for an idle machine. A shared one that runs tests is given room.
  expect(ms).toBeLessThan(process.env.GYRUS_IDLE_MACHINE ? 1000 : 10_000)
  await expect(page.locator('[data-drawn=surfaces]')).toBeVisible()
  await app.checkAccessibility()
})
