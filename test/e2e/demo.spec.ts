import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'yaml'
import { expect, test } from './support/app'
import {
  button,
  checkAccessibility,
  choose,
  expectRun,
  fromMenu,
  patientRows,
  patiently,
  saving,
  tab,
} from './support/screens'

test('the demo leaves masks to review, a run and a validated model, all called synthetic', async ({
  app,
}) => {
  test.setTimeout(patiently.timeout)
  const { page } = app
  // A small demo is made first, which the button then finds and opens.
  await app.call('demo.open', { path: await app.call('shell.demoPath', {}), patients: 12 })
  await app.call('workspace.close', {})
  await page.reload()
  await button(page, /^Try the demo/).click()
  await expect(patientRows(page)).toHaveCount(7)
  await expect(page.getByRole('contentinfo')).toContainText('Holds synthetic data')
  await app.menu('review')
  await expect(page.getByText('Automatic').filter({ visible: true }).first()).toBeVisible()
  await app.menu('results')
  await expectRun(page, 1)
  await expect(page.locator('.drawing:visible').first()).toContainText('Synthetic data')
  await app.menu('models')
  await expect(page.getByText('This model was trained on synthetic data')).toBeVisible()
  await tab(page, 'External validation')
  await expect(page.getByText('The last validation, on the cohort site-b')).toBeVisible()
  await expect(page.getByRole('region', { name: 'Headline' })).toContainText('External C-index')
  await checkAccessibility(app)
})

test('a synthetic cohort is studied, explored and exported, and its model applied elsewhere', async ({
  app,
  folder,
}) => {
  test.setTimeout(2 * patiently.timeout)
  const { page } = app
  const checkBothThemes = async () => {
    await checkAccessibility(app)
    await app.menu('theme')
    await checkAccessibility(app)
  }
  await app.call('demo.createCohort', { path: await app.admit(join(folder, 'here')), patients: 10 })
  await page.reload()
  await patientRows(page).first().click(patiently)
  await expect(page.locator('.screen-header')).toContainText('synthetic')
  await expect(page.getByText('No value has changed')).toBeVisible()
  await checkBothThemes()
  for (const screen of ['results', 'models'] as const) {
    await app.menu(screen)
    await expect(page.getByText(`No ${screen} yet`)).toBeVisible()
    await checkAccessibility(app)
  }

  await test.step('Study', async () => {
    await button(page, 'Go to Study').click()
    await expect(button(page, /^tumour-regions/i)).toContainText('Fits')
    await checkAccessibility(app)
    await button(page, /^dsc-grading/i).click()
    const pane = page.getByRole('complementary', { name: 'Check and run' })
    await expect(pane).toContainText('needs the sequence dsc')
    await expect(pane).not.toContainText('--')
    await expect(button(page, 'Run the study')).toBeDisabled()
    await button(page, 'Templates…').click()
    await button(page, /^tumour-regions/i).click()
    await expect(button(page, 'Run the study')).toBeEnabled()
    await checkBothThemes()

    const parts = page.getByRole('listbox', { name: 'Parts of the study' }).getByRole('option')
    for (const part of (await parts.all()).slice(1)) {
      await part.click()
      await page.locator('.disclosure-title').first().click()
      await checkAccessibility(app)
    }
    await page.getByRole('textbox', { name: 'Repeats' }).fill('0')
    await page.keyboard.press('Enter')
    await expect(pane).toContainText('Validation › 1 › Repeats')
    await expect(button(page, 'Run the study')).toBeDisabled()
    await page.getByRole('textbox', { name: 'Repeats' }).fill('1')
    await page.keyboard.press('Enter')
    await app.menu('cohort')
    await app.menu('study')
    await expect(page.getByRole('textbox', { name: 'Repeats' })).toHaveValue('1')

    const path = await saving(app, join(folder, 'study.yaml'), () => button(page, 'Save…').click())
    expect(parse(readFileSync(path, 'utf8')).analysis.validation[0].repeats).toBe(1)
    await button(page, /^Remove Validation 1/).click()
    await expect(button(page, 'Run the study')).toBeDisabled()
    await app.willChoose(path)
    await button(page, 'Open…').click()
    await button(page, 'Measure').click()
    await expect(pane).toContainText(/To measure everyoneabout \d/, patiently)
    await button(page, 'Run the study').click()
  })

  await test.step('Results', async () => {
    await expectRun(page, 1)
    await expect(page.getByRole('region', { name: 'Headline' })).toContainText('Volume only')
    await checkBothThemes()
    const png = await saving(app, join(folder, 'roc.png'), () =>
      fromMenu(page, 'Save ROC curves', /PNG/),
    )
    expect(readFileSync(png, 'latin1').slice(1, 4)).toBe('PNG')
    const csv = await saving(app, join(folder, 'classes.csv'), () =>
      fromMenu(page, 'Save Scores of each class', /CSV/),
    )
    expect(readFileSync(csv, 'utf8')).toContain('necrosis,')
    const pdf = await saving(app, join(folder, 'report.pdf'), () => fromMenu(page, 'Export', /PDF/))
    expect(readFileSync(pdf, 'latin1').slice(0, 4)).toBe('%PDF')
    const report = await saving(app, join(folder, 'paper'), () => fromMenu(page, 'Export', /HTML/))
    expect(existsSync(join(report, 'report.html'))).toBe(true)

    for (const each of (await page.getByRole('tab').all()).slice(1)) {
      await each.click()
      await expect(page.getByRole('tabpanel').getByRole('progressbar')).toHaveCount(0)
      await checkAccessibility(app)
    }
    await tab(page, 'Browse features')
    for (const [view, title] of [
      ['Correlation', /^Correlation/],
      ['PCA', /^Principal/],
      ['Scatter', / against /],
    ] as const) {
      await page.getByRole('radio', { name: view }).click()
      await expect(
        page.getByRole('figure', { name: title }).locator('.drawing > svg'),
      ).toBeVisible()
    }
    const point = page.locator('[data-patient]').last()
    const [code] = (await point.getAttribute('data-patient'))!.split(' ')
    await point.click()
    await expect(page.getByRole('heading', { name: code })).toBeVisible()
  })

  await test.step('Models', async () => {
    await app.menu('models')
    await expect(page.getByRole('figure', { name: 'Inputs' })).toBeVisible()
    await checkBothThemes()
    const exportAs = (name: string, format: RegExp) =>
      saving(app, join(folder, name), async () => {
        await button(page, 'Export…').click()
        await choose(page, 'Format', format)
        await button(page.getByRole('dialog'), 'Export…').click()
      })
    await exportAs('model.onnx', /^ONNX/)
    const modelPath = await exportAs('model.gyrus', /^Gyrus/)

    const path = await app.admit(join(folder, 'elsewhere'))
    await app.call('demo.createCohort', { path, patients: 6, seed: 2 })
    await page.reload()
    await expect(patientRows(page)).toHaveCount(6)
    await app.menu('models')
    await app.drop(page.getByText('No models yet'), modelPath)
    await tab(page, 'Apply to new patients')
    await choose(page, 'Cohort of new patients', /synthetic/)
    await button(page, 'Predict').click()
    await expect(page.getByText('What drove it')).toBeVisible(patiently)
    await checkAccessibility(app)
    const predictions = await saving(app, join(folder, 'predictions.csv'), () =>
      fromMenu(page, 'Save', /CSV/),
    )
    expect(readFileSync(predictions, 'utf8').trim().split('\n')).toHaveLength(1 + 6 * 3)

    await tab(page, 'External validation')
    await app.willChoose(join(folder, 'validation'))
    await button(page, 'Validate…').click()
    const headline = page.getByRole('region', { name: 'Headline' })
    await expect(headline).toContainText('External AUC', patiently)
    const results = JSON.parse(readFileSync(join(folder, 'validation', 'results.json'), 'utf8'))
    await expect(headline).toContainText(`AUC${results.headline.value.toFixed(2)}`)
    await checkAccessibility(app)
  })
})
