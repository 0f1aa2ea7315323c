import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { loadavg } from 'node:os'
import { join } from 'node:path'
import { writeVolume } from '../../main/formats/image'
import { centredGrid, sampled } from '../support/ball-head'
import { type App, expect, test } from './support/app'
import {
  button,
  checkAccessibility,
  choose,
  confirmImport,
  fromMenu,
  patientRows,
  saving,
  tab,
} from './support/screens'

async function openImport(app: App, folder: string, lines: string[]) {
  const path = join(folder, 'clinical.csv')
  writeFileSync(path, lines.join('\n'))
  await app.menu('import')
  await app.willChoose(path)
  await button(app.page.getByRole('dialog'), 'Manifest or table…').click()
}

test('2,000 patients scroll and filter at once', async ({ app, folder }) => {
  const { page } = app
  await app.createWorkspace(join(folder, 'workspace'))
  const scores = Array.from({ length: 16 }, (_, n) => n)
  const rows = Array.from({ length: 2000 }, (_, n) =>
    [
      `P${n + 1}`,
      20 + (n % 60),
      n % 4 ? 'high' : 'low',
      30 + n,
      n % 2,
      ...scores.map((k) => (n * (k + 7)) % 101),
    ].join(),
  )
  await openImport(app, folder, [
    ['patient,age,grade,survival_days,event', ...scores.map((k) => `score${k}`)].join(),
    ...rows,
  ])
  await confirmImport(page)
  const status = page.getByRole('status').filter({ hasText: '2,000 patients' })
  await expect(status).toBeVisible()
  expect(await patientRows(page).count()).toBeLessThan(60)

  // The page's own CPU time, which other work on the machine changes little.
  const session = await page.context().newCDPSession(page)
  await session.send('Performance.enable', { timeDomain: 'threadTicks' })
  const busyMs = async () =>
    1000 *
    (await session.send('Performance.getMetrics')).metrics.find(
      ({ name }) => name === 'TaskDuration',
    )!.value
  const painted = () =>
    page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))))
  async function costOf(act: () => Promise<unknown>) {
    const before = await busyMs()
    await act()
    await painted()
    return (await busyMs()) - before
  }
  const grid = await page.getByRole('grid').elementHandle()
  const frames = 60
  const scrollMs = await costOf(() =>
    grid!.evaluate(async (table, frames) => {
      for (let frame = 0; frame < frames; frame++) {
        table.scrollTop += 60
        await new Promise(requestAnimationFrame)
      }
    }, frames),
  )
  await page.getByRole('grid').press('End')
  await expect(patientRows(page).last()).toHaveAttribute('aria-rowindex', '2001')
  await page.keyboard.press('Escape')

  await page.keyboard.press('/')
  const searchMs = await costOf(() => page.keyboard.insertText('low'))
  await expect(status).toHaveText('500 of 2,000 patients')
  await button(page, 'Filter').click()
  await page.getByRole('textbox', { name: 'Value' }).fill('60')
  const filterMs = await costOf(() => page.keyboard.press('Enter'))
  await expect(status).toHaveText('165 of 2,000 patients')
  console.log(
    `CPU ms: search ${searchMs.toFixed(0)}, filter ${filterMs.toFixed(0)}, scrolled frame ${(scrollMs / frames).toFixed(1)}, at a load of ${loadavg()[0]}.`,
  )
  const room = process.env.GYRUS_IDLE_MACHINE ? 1 : 3
  expect(Math.max(searchMs, filterMs)).toBeLessThan(100 * room)
  expect(scrollMs / frames).toBeLessThan(16.7 * room)

  await button(page, 'Save as subset…').click()
  await page.getByRole('textbox', { name: 'Name' }).fill('older, low grade')
  await page.keyboard.press('Enter')
  await expect(page.getByText('165 patients', { exact: true })).toBeVisible()
})

test('a table is questioned before import, then edited, exported, backed up and pruned', async ({
  app,
  folder,
}) => {
  const { page } = app
  await app.createWorkspace(join(folder, 'workspace'))
  await checkAccessibility(app)
  await openImport(app, folder, [
    'patient,age,survival,status',
    'A,61,10,1',
    'B,52,2,2',
    'C,70,4,2',
  ])
  const dialog = page.getByRole('dialog')
  await tab(page, 'Survival: needs an answer')
  await expect(button(dialog, 'Import')).toBeDisabled()
  await expect(dialog).not.toContainText('--')
  await checkAccessibility(app)
  await choose(page, 'Unit', 'weeks')
  await page.getByRole('combobox', { name: 'What 2 means' }).selectOption('event')
  await expect(dialog).toContainText('Events2Censored1')
  await confirmImport(page)
  await expect(patientRows(page)).toHaveText([/70 d, censored/, /14 d, event/, /28 d, event/])

  await page.getByRole('grid').press('ArrowDown')
  await button(page, 'age 61').click()
  await page.getByRole('textbox', { name: 'Value' }).fill('6x')
  await expect(button(dialog, 'Save')).toBeDisabled()
  await page.getByRole('textbox', { name: 'Value' }).fill('16')
  await page.getByRole('textbox', { name: 'Reason' }).fill('Digits swapped')
  await checkAccessibility(app)
  await page.keyboard.press('Enter')
  await expect(page.getByRole('complementary')).toContainText(/age: 61 → 16.*Digits swapped/)

  await page.getByRole('grid').press('ArrowDown')
  await page.keyboard.press('x')
  await page.getByRole('textbox', { name: 'Reason' }).fill('Withdrew')
  await page.keyboard.press('Enter')
  await expect(patientRows(page).nth(1)).toContainText('Excluded')
  const exported = await saving(app, join(folder, 'cohort.csv'), async () => {
    await button(page, 'Export…').click()
    await button(dialog, 'Export…').click()
  })
  expect(readFileSync(exported, 'utf8').match(/^[ABC],/gm)).toEqual(['A,', 'C,'])

  await fromMenu(page, 'Manage', /care/)
  await app.willChoose(join(folder, 'backup'))
  await button(page, 'Back up…').click()
  await expect(dialog).toContainText('Backed up')
  await checkAccessibility(app)
  await button(dialog, 'Close').click()
  await page.getByRole('grid').press('Delete')
  await button(page, 'Delete permanently').click()
  await expect(patientRows(page)).toHaveText([/^A/, /^C/])
  await fromMenu(page, 'Manage', /care/)
  await app.willChoose(join(folder, 'backup'))
  await app.willChoose(join(folder, 'restored'))
  await button(page, 'Restore…').click()
  await expect(patientRows(page)).toHaveCount(3)
})

test("a folder's gaps and duplicates are shown, and it is sorted by a rule and given pseudonyms", async ({
  app,
  folder,
}) => {
  const { page } = app
  const files = { S1: ['flair', 't1ce', 'alpha'], S2: ['flair', 'flair_repeat', 'alpha'] }
  const grid = centredGrid([12, 12, 12], [4, 4, 4])
  for (const [code, names] of Object.entries(files)) {
    mkdirSync(join(folder, 'scans', code), { recursive: true })
    for (const name of names) {
      await writeVolume(
        join(folder, 'scans', code, `${name}.nii.gz`),
        sampled(grid, ([x]) => 100 + x * name.length),
      )
    }
  }
  await app.createWorkspace(join(folder, 'workspace'))
  await app.willChoose(join(folder, 'scans'))
  await button(page, 'Folder of scans…').click()
  const exams = page.getByRole('grid', { name: 'Exams found' }).locator('[aria-selected]')
  await expect(exams).toHaveText([/ReadyReady/, /GapDuplicate/])
  await expect(page.getByRole('img', { name: 'The middle slice of t1ce' })).toBeVisible()
  await checkAccessibility(app)

  await page.getByRole('combobox', { name: /alpha/ }).selectOption('t2')
  await expect(exams).toHaveText([/ReadyReadyReady/, /GapGapDuplicate/])
  await button(page.getByRole('group', { name: /alpha/ }), 'Make a rule').click()
  await expect(exams.last()).toHaveText(/GapReadyDuplicate/)
  await exams.last().click()
  await button(page.getByRole('group', { name: /repeat/ }), 'Take this').click()
  await expect(exams.last()).toHaveText(/GapReadyReady/)
  await button(page, /^Rules/).click()
  await button(page, 'Save for later imports').click()
  await expect(button(page, /^Rules/)).toContainText('0 for this import, 1 saved')

  await choose(page, 'Pseudonyms', 'For every patient')
  await app.willChoose(join(folder, 'key.csv'))
  await fromMenu(page, 'Key…', /new key/)
  await expect(button(page, 'key.csv')).toBeVisible()
  await confirmImport(page)
  await expect(patientRows(page)).toHaveCount(2)
  const { rows } = await app.call('cohorts.listing', {})
  const key = readFileSync(join(folder, 'key.csv'), 'utf8')
  const sequencesOf = (id: string) =>
    rows.find(({ code }) => key.includes(`${id},${code}`))?.exams[0].sequences.toSorted()
  expect([sequencesOf('S1'), sequencesOf('S2')]).toEqual([
    ['flair', 't1ce', 't2'],
    ['flair', 't2'],
  ])
})
