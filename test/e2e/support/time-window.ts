// `npm run bench:window -- [FOLDER] [small|large|scan|review]...`: times the last build through the host.
// The workspaces are made in FOLDER once, and used again.
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { chromium, type Locator } from '@playwright/test'
import { browserSwitches } from '../../host/electron'
import { howToGetABrowser, installedChromium } from '../../host/installed.js'
import { gyrus } from '../../support/cli'
import { referencePath } from '../../support/reference-data'
import { csvOf, scanStudy, syntheticScans } from '../../support/synthetic-scans'
import { type Driver, inHost } from './drivers'
import { button, patientRows } from './screens'

const rounds = Number(process.env.ROUNDS ?? 3)
const [folder = join(tmpdir(), 'gyrus-window-bench'), ...asked] = process.argv.slice(2)
const times = new Map<string, number[]>()
const record = (name: string, ms: number) => times.set(name, [...(times.get(name) ?? []), ms])

function run(...args: string[]) {
  const { status, stderr } = gyrus(...args)
  if (status !== 0) throw new Error(stderr)
}

/** Tiny synthetic scans, with a finished run on the default features. */
async function makeStudied(sources: string, workspace: string, patients: number) {
  const [manifest, study] = [join(sources, 'manifest.csv'), join(sources, 'study.yaml')]
  const rows = await syntheticScans(sources, patients)
  writeFileSync(manifest, csvOf(rows.map((row, n) => ({ ...row, survival_days: 30 + n }))))
  writeFileSync(study, JSON.stringify({ ...scanStudy, features: {} }))
  run('run', study, '--manifest', manifest, '--workspace', workspace, '--out', join(sources, 'out'))
}

function makeScan(sources: string, workspace: string) {
  const file = (part: string) =>
    referencePath('glioma', 'Brats18_CBICA_ABM_1', `Brats18_CBICA_ABM_1_${part}.nii.gz`)
  const manifest = join(sources, 'manifest.csv')
  writeFileSync(manifest, `patient,t1ce,mask\nABM,${file('t1ce')},${file('seg')}`)
  run('import', manifest, '--workspace', workspace)
}

/**
 * From a click, in the page's own time, to the frame after `count` elements match. The click comes
 * after a second's pause, as a person's would.
 */
async function timeClick(target: Locator, selector: string, count = 1, type = 'click') {
  await target.page().waitForTimeout(1000)
  return target.evaluate(
    async (element, { selector, count, type }) => {
      const start = performance.now()
      element.dispatchEvent(new MouseEvent(type, { bubbles: true }))
      do await new Promise(requestAnimationFrame)
      while (document.querySelectorAll(selector).length < count)
      await new Promise(requestAnimationFrame)
      return performance.now() - start
    },
    { selector, count, type },
  )
}

async function timeStudied({ page, willChoose }: Driver, size: string, scratch: string) {
  const rail = page.getByRole('navigation')
  record(`${size}: Review`, await timeClick(button(rail, 'Review'), '.gallery .card'))
  record(`${size}: a verdict`, await timeClick(button(page, /^Accept A/), '.card.accepted'))
  await page.keyboard.press('Home')
  await page.keyboard.press('m')
  await button(page, 'Back').click()
  record(`${size}: Results`, await timeClick(button(rail, 'Results'), '.drawing svg'))
  const tab = page.getByRole('tab', { name: 'Browse features' })
  record(`${size}: Browse features`, await timeClick(tab, '.feature-browser .drawing svg'))
  await willChoose(join(scratch, 'report.pdf'))
  await button(page, 'Export').click()
  const item = page.getByRole('menuitem', { name: /PDF/ })
  record(`${size}: report as PDF`, await timeClick(item, '.toasts .success-tone'))
}

async function timeScan({ page }: Driver, fromReview: boolean) {
  const open = (target: Locator) => timeClick(target, '[data-drawn=t1ce]', 3, 'dblclick')
  if (!fromReview) return record('scan: from Cohort', await open(patientRows(page)))
  await button(page.getByRole('navigation'), 'Review').click()
  await page.getByRole('option').getByRole('img').waitFor()
  record('scan: from Review', await open(page.getByRole('option')))
}

const cases = {
  small: { make: (from, to) => makeStudied(from, to, 24), time: timeStudied },
  large: { make: (from, to) => makeStudied(from, to, 2000), time: timeStudied },
  scan: { make: makeScan, time: (app) => timeScan(app, false) },
  review: { make: makeScan, time: (app) => timeScan(app, true) },
}

const executablePath = await installedChromium()
if (!executablePath) throw new Error(`No browser was found. ${howToGetABrowser}`)
for (const name of asked.length > 0 ? asked : Object.keys(cases)) {
  const { make, time } = cases[name]
  const [sources, workspace] = [resolve(folder, `${name}-sources`), resolve(folder, name)]
  mkdirSync(sources, { recursive: true })
  if (!existsSync(workspace)) await make(sources, workspace)
  for (let round = 0; round < rounds; round++) {
    const userDataPath = mkdtempSync(join(tmpdir(), 'gyrus-profile-'))
    const browser = await chromium.launch({ executablePath, args: browserSwitches })
    const start = performance.now()
    const watch = (page) => page.setDefaultTimeout(120_000)
    const app = await inHost(browser, { userDataPath, watch, onProblem: console.error })
    const open = button(app.page, /^Open workspace/)
    await open.waitFor()
    record('start-up', performance.now() - start)
    await app.willChoose(workspace)
    record(`${name}: workspace`, await timeClick(open, '[role=gridcell]'))
    await time(app, name, userDataPath)
    await app.quit()
    await browser.close()
    rmSync(userDataPath, { recursive: true, force: true })
  }
}
for (const [name, all] of times) {
  const sorted = all.map(Math.round).sort((a, b) => a - b)
  console.log(`${name.padEnd(24)} median ${sorted[sorted.length >> 1]} ms (${sorted.join(', ')})`)
}
