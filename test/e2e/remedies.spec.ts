import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { csvOf, scanStudy, syntheticScans } from '../support/synthetic-scans'
import { type App, expect, test } from './support/app'
import { button, checkAccessibility, choose, expectRun, patiently, tab } from './support/screens'

async function withCohort(app: App, folder: string) {
  const path = await app.admit(join(folder, 'manifest.csv'))
  writeFileSync(path, csvOf(await syntheticScans(folder, 12)))
  await app.createWorkspace(join(folder, 'workspace'))
  await app.call('cohorts.importManifest', { path })
  await app.page.reload()
  await app.page.getByRole('navigation').waitFor()
}

test("a study's problems are mended by their buttons, and its changes are not dropped unasked", async ({
  app,
  folder,
}) => {
  const { page } = app
  await withCohort(app, folder)
  const analysis = {
    ...scanStudy.analysis,
    models: [{ learner: { use: 'coxnet' } }],
    validation: [{ use: 'leave-one-site-out' }],
  }
  const path = join(folder, 'study.yaml')
  writeFileSync(path, JSON.stringify({ ...scanStudy, labels: undefined, analysis }))
  await app.menu('study')
  await app.willChoose(path)
  await button(page, 'Open…').click()

  const pane = page.getByRole('complementary', { name: 'Check and run' })
  await expect(pane.locator('.warning-tone')).toHaveCount(3, patiently)
  await checkAccessibility(app)
  await button(pane, /^Name them as in BraTS/).click()
  await button(pane, 'Use k-fold cross-validation instead').click()
  await expect(pane.locator('.warning-tone')).toHaveCount(1)
  await button(pane, 'Choose one of those…').click()
  await expect(button(page, 'coxnet Learner')).toBeFocused()
  await page.keyboard.press('Enter')
  const options = page.locator('.popover').getByRole('option')
  await expect(options.filter({ hasText: /^survival-forest/ })).toHaveCount(0)
  await options.filter({ hasText: /^svm/ }).click()
  await expect(button(page, 'Run the study')).toBeEnabled()

  const tolerance = page.getByRole('textbox', { name: 'Tolerance' })
  await tolerance.fill('0,01')
  await tolerance.press('Enter')
  await expect(tolerance).toHaveValue('0.01')
  await tolerance.fill('1,000')
  await tolerance.press('Enter')
  await expect(page.getByText('Write 1000 or 1.000. It is still 0.01.')).toBeVisible()

  await app.willChoose(path)
  await app.willAnswer('Go back')
  await button(page, 'Open…').click()
  // The shell's question on quitting is the same one.
  await app.willAnswer('Go back')
  await app.requestClose()
  await expect(button(page, 'svm Learner')).toBeVisible()

  // Another file, since the window may still be reading the first.
  const mistyped = join(folder, 'mistyped.yaml')
  writeFileSync(mistyped, 'sede: 1')
  await app.willChoose(mistyped)
  await button(page, 'Open…').click()
  const error = page.getByRole('alert')
  await expect(error).toContainText('There is no setting "sede"')
  const [main, row] = [await page.getByRole('main').boundingBox(), await error.boundingBox()]
  expect(row!.y).toBeGreaterThanOrEqual(main!.y + main!.height - 1)
})

test('the run that is shown is cancelled and resumed, and its predictions are kept', async ({
  app,
  folder,
}) => {
  const { page } = app
  await withCohort(app, folder)
  await app.call('runs.start', { study: scanStudy })
  const slow = { ...scanStudy, analysis: { ...scanStudy.analysis, permutations: 10_000 } }
  const runs = page.getByRole('listbox', { name: 'Runs' })
  const run = (id) => runs.getByRole('option', { name: new RegExp(`#${id} `) })
  await app.menu('results')
  for (const id of [2, 3]) {
    app.call('runs.start', { study: { ...slow, seed: id } }).catch(() => undefined)
    await expect(run(id)).toContainText('Running', patiently)
  }
  await run(2).click()
  await button(page, 'Cancel the run').click()
  await expect(run(2)).toContainText('Cancelled')
  await expect(run(3)).toContainText('Running')
  await run(3).click()
  await button(page, 'Cancel the run').click()
  await button(page, 'Resume').dblclick()
  await expect(run(4)).toContainText('Running', patiently)
  const tasks = await app.call('tasks.list', {})
  expect(tasks.filter(({ state }) => state === 'running')).toHaveLength(1)
  await button(page, 'Cancel the run').click()
  await button(page, 'Edit its study').click()
  await expect(page.getByRole('textbox', { name: 'Seed' })).toHaveValue('3')

  await app.menu('models')
  await tab(page, 'Apply to new patients')
  await choose(page, 'Cohort of new patients', /\(12\)/)
  await button(page, 'Predict').click()
  const predictions = page.getByRole('grid', { name: 'Predictions' })
  await expect(predictions).toBeVisible(patiently)
  const { rows } = await app.call('cohorts.listing', {})
  await app.call('cohorts.setValue', { patientId: rows[1].id, variable: 'age', value: 20 })
  await app.call('runs.start', { study: scanStudy })
  const models = page.getByRole('listbox', { name: 'Models' }).getByRole('option')
  await expect(models).toHaveCount(2)
  await app.willAnswer('Go back')
  await models.first().click()
  await expect(predictions).toBeVisible()
  await app.willAnswer('Discard')
  await models.first().click()
  await expect(predictions).toBeHidden()

  await app.menu('results')
  await expectRun(page, 5)
  await tab(page, 'Compare runs')
  await expect(page.getByRole('row', { name: 'The value of age 1 CANARY-1' })).toBeVisible()

  const backupPath = await app.admit(join(folder, 'backup'))
  await app.call('workspace.backup', { path: backupPath })
  await app.menu('closeWorkspace')
  await app.willChoose(backupPath)
  await app.willChoose(join(folder, 'restored'))
  await button(page, 'Restore a backup…').click()
  await expect(page.getByRole('contentinfo')).toContainText('restored', patiently)
})
