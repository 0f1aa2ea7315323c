// `npm run bench:window -- [FOLDER] [small|large|scan|review|thick|fine|gliomas]...`: times the last build through
// the host. The workspaces are made in FOLDER once, and used again.
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { chromium, type Locator } from '@playwright/test'
import { writeLargeHead } from '../../bench/large-head'
import { browserSwitches } from '../../host/electron'
import { howToGetABrowser, installedChromium } from '../../host/installed.js'
import { gyrus } from '../../support/cli'
import { referencePath } from '../../support/reference-data'
import { csvOf, scanStudy, syntheticScans } from '../../support/synthetic-scans'
import { type Driver, inHost } from './drivers'
import { button, fromMenu, patiently, patientRows } from './screens'
import { printTimes, record, timeAction, timeClick } from './stopwatch'
import { timeLargeHead } from './time-large-head'

const rounds = Number(process.env.ROUNDS ?? 3)
const [folder = join(tmpdir(), 'gyrus-window-bench'), ...asked] = process.argv.slice(2)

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

async function timeStudied({ page, willChoose }: Driver, size: string, scratch: string) {
  const rail = page.getByRole('navigation')
  record(`${size}: Review`, await timeClick(button(rail, 'Review'), '.gallery .card'))
  record(`${size}: a verdict`, await timeClick(button(page, /^Accept A/), '.card.accepted'))
  await page.keyboard.press('Home')
  await page.keyboard.press('m')
  await button(page, 'Back').click()
  for (const item of ['Train a segmenter', 'Compare masks']) {
    await button(page, 'Segment').click()
    const opens = timeClick(page.getByRole('menuitem', { name: item }), '[role$=dialog] .button')
    record(`${size}: ${item} opens`, await opens)
    await page.keyboard.press('Escape')
  }
  record(`${size}: Results`, await timeClick(button(rail, 'Results'), '.drawing svg'))
  const tab = page.getByRole('tab', { name: 'Browse features' })
  record(`${size}: Browse features`, await timeClick(tab, '.feature-browser .drawing svg'))
  await willChoose(join(scratch, 'report.pdf'))
  await button(page, 'Export').click()
  const item = page.getByRole('menuitem', { name: /PDF/ })
  record(`${size}: report as PDF`, await timeClick(item, '.toasts .success-tone'))
  record(`${size}: Study`, await timeClick(button(rail, 'Study'), '.study-start, .study-form'))
  const search = page.getByRole('searchbox', { name: 'Search the manual' })
  record(
    'Help',
    await timeAction(page, () => page.keyboard.press('F1').then(() => search.waitFor())),
  )
  record('Help: search', await timeAction(page, () => search.fill('bias field')))
}

async function timeScan({ page }: Driver, fromReview: boolean) {
  const open = (target: Locator) => timeClick(target, '[data-drawn=t1ce]', 3, 'dblclick')
  if (!fromReview) return record('scan: from Cohort', await open(patientRows(page)))
  await button(page.getByRole('navigation'), 'Review').click()
  await page.getByRole('option').getByRole('img').waitFor()
  record('scan: from Review', await open(page.getByRole('option')))
}

/** Opens a workspace that is made once, and then times what is done in it. */
const inWorkspace = (make, time) => async (name: string) => {
  const [sources, workspace] = [resolve(folder, `${name}-sources`), resolve(folder, name)]
  mkdirSync(sources, { recursive: true })
  if (!existsSync(workspace)) await make(sources, workspace)
  return async (app: Driver, scratch: string) => {
    await app.willChoose(workspace)
    const open = button(app.page, /^Open workspace/)
    record(`${name}: workspace`, await timeClick(open, '[role=gridcell]'))
    await time(app, name, scratch)
  }
}

/** Each round has a new workspace, so that nothing is cached. */
async function withLargeHead(size: 'thick' | 'fine') {
  const path = await writeLargeHead(resolve(folder, size), size)
  return async (app: Driver, scratch: string) => {
    await app.willChoose(join(scratch, 'workspace'))
    await button(app.page, /^New workspace/).click()
    await app.page.getByRole('navigation').waitFor()
    await timeLargeHead(app, size, path('visits.csv'))
  }
}

/** Segments the reference gliomas, compares the result with their experts' masks, and trains on those. */
const withGliomas = () => async (app: Driver, scratch: string) => {
  const { page } = app
  const workspace = join(scratch, 'workspace')
  run('import', referencePath('glioma/manifest.csv'), '--labels', 'brats', '--workspace', workspace)
  await app.willChoose(workspace)
  await button(page, /^Open workspace/).click()
  await button(page.getByRole('navigation'), 'Review').click()
  const dialog = page.getByRole('dialog')
  const steps = [
    ['Segment', page.getByText(/^Made 24/)],
    ['Compare', dialog.getByRole('row', { name: /^whole/ })],
    ['Train', page.getByText('Trained local')],
  ] as const
  for (const [action, result] of steps) {
    await fromMenu(page, 'Segment', new RegExp(`^${action}`))
    const act = async () => {
      await button(dialog, action).click()
      await result.first().waitFor(patiently)
    }
    record(`gliomas: ${action}`, await timeAction(page, act))
    await page.keyboard.press('Escape')
  }
}

const cases = {
  small: inWorkspace((from, to) => makeStudied(from, to, 24), timeStudied),
  large: inWorkspace((from, to) => makeStudied(from, to, 2000), timeStudied),
  scan: inWorkspace(makeScan, (app) => timeScan(app, false)),
  review: inWorkspace(makeScan, (app) => timeScan(app, true)),
  thick: withLargeHead,
  fine: withLargeHead,
  gliomas: withGliomas,
}

const executablePath = await installedChromium()
if (!executablePath) throw new Error(`No browser was found. ${howToGetABrowser}`)
for (const name of asked.length > 0 ? asked : Object.keys(cases)) {
  const time = await cases[name](name)
  for (let round = 0; round < rounds; round++) {
    const userDataPath = mkdtempSync(join(tmpdir(), 'gyrus-profile-'))
    const browser = await chromium.launch({ executablePath, args: browserSwitches })
    const start = performance.now()
    const watch = (page) => page.setDefaultTimeout(120_000)
    const app = await inHost(browser, { userDataPath, watch, onProblem: console.error })
    await button(app.page, /^Open workspace/).waitFor()
    record('start-up', performance.now() - start)
    await time(app, userDataPath)
    await app.quit()
    await browser.close()
    rmSync(userDataPath, { recursive: true, force: true })
  }
}
printTimes()
