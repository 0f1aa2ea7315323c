import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'yaml'
import { csvOf, scanStudy, syntheticScans } from '../support/synthetic-scans'
import { expect, test } from './support/app'
import { button, checkAccessibility, choose, patiently } from './support/screens'

test("a covariate's levels are merged, and its reference chosen, in the study", async ({
  app,
  folder,
}) => {
  const { page } = app
  const spellings = ['wildtype', 'R132H', 'wildtype', 'R132C', 'wildtype', 'equivocal']
  const rows = (await syntheticScans(folder, 12)).map((row, n) => ({
    ...row,
    IDH: spellings[n % 6],
  }))
  const manifest = await app.admit(join(folder, 'manifest.csv'))
  writeFileSync(manifest, csvOf(rows))
  await app.createWorkspace(join(folder, 'workspace'))
  await app.call('cohorts.importManifest', { path: manifest })
  await page.reload()
  await page.getByRole('navigation').waitFor()
  const path = join(folder, 'study.yaml')
  writeFileSync(path, JSON.stringify({ ...scanStudy, covariates: ['age', 'IDH'] }))
  await app.menu('study')
  await app.willChoose(path)
  await button(page, 'Open…').click()

  await button(page, /^Levels of IDH/).click()
  await choose(page, 'Reference level', 'R132C')
  for (const value of ['R132H', 'R132C']) {
    const level = page.getByRole('textbox', { name: `Level of ${value}` })
    await level.fill('mutant')
    await level.press('Enter')
  }
  await page
    .getByRole('row', { name: /^equivocal/ })
    .locator('.check')
    .click()
  await expect(button(page, /^Levels of IDH/)).toContainText('2 levels, against mutant')
  await expect(button(page, 'Run the study')).toBeEnabled(patiently)
  await checkAccessibility(app)

  const saved = join(folder, 'saved.yaml')
  await app.willChoose(saved)
  await button(page, /^Save/).first().click()
  await expect
    .poll(() => existsSync(saved) && parse(readFileSync(saved, 'utf8')).analysis.levels)
    .toEqual([
      {
        variable: 'IDH',
        merge: [{ name: 'mutant', values: ['R132H', 'R132C'] }],
        missing: ['equivocal'],
        reference: 'mutant',
      },
    ])
})
