import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { csvOf, scanStudy, syntheticScans } from '../support/synthetic-scans'
import { expect, test } from './support/app'
import { button, checkAccessibility, choose, patiently, tab } from './support/screens'

test("a validation's refusals lead to their controls, and no answer leaves an old result on screen", async ({
  app,
  folder,
}) => {
  const { page } = app
  const rows = await syntheticScans(folder, 28)
  const path = await app.admit(join(folder, 'manifest.csv'))
  writeFileSync(path, csvOf(rows.slice(0, 20)))
  await app.createWorkspace(join(folder, 'workspace'))
  await app.call('cohorts.importManifest', { path })
  const analysis = { ...scanStudy.analysis, models: [{ learner: { use: 'cox' } }] }
  await app.call('runs.start', { study: { ...scanStudy, outcome: { use: 'survival' }, analysis } })

  const others = rows
    .slice(18)
    .map(({ t2, survival_days, ...row }) => ({ ...row, dwi: t2, survival: survival_days / 30 }))
  writeFileSync(join(folder, 'others.csv'), csvOf(others))
  await app.menu('models')
  await tab(page, 'External validation')
  await app.willChoose(join(folder, 'others.csv'))
  await button(page, 'A manifest or feature table…').click()
  const validate = async () => {
    await app.willChoose(join(folder, 'validation'))
    await button(page, 'Validate…').click()
  }
  const panel = page.getByRole('tabpanel')

  await validate()
  await button(panel, 'Say which of those is t2…').click(patiently)
  await expect(button(page, 'Add to Sequence names')).toBeFocused()
  await page.keyboard.press('Enter')
  await page.getByRole('textbox', { name: 'Study' }).fill('t2')
  await page.getByRole('textbox', { name: 'Cohort' }).fill('dwi')
  await validate()
  await button(panel, /unit.*…$/).click(patiently)
  await expect(button(page, /Unit$/)).toBeFocused()
  await checkAccessibility(app)
  await choose(page, 'Unit', 'months')
  await validate()
  const headline = page.getByRole('region', { name: 'Headline' })
  await expect(headline).toContainText('External C-index', patiently)
  await expect(headline).toBeInViewport()
  await expect(panel).toContainText(/Left out.*training patients: 2/)
  await choose(page, 'Unit', 'weeks')
  await expect(headline).toBeHidden()
})
