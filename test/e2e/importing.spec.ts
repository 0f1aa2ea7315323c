import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import writeExcelFile from 'write-excel-file/node'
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
} from './support/screens'

const grid = centredGrid([12, 12, 12], [4, 4, 4])

async function writeImages(root: string, names: string[]) {
  for (const [n, name] of names.entries()) {
    mkdirSync(join(root, name, '..'), { recursive: true })
    const valueAt = ([x]) => (/seg/.test(name) ? Number(x > n) : 100 + x * (n + 1))
    await writeVolume(join(root, `${name}.nii.gz`), sampled(grid, valueAt))
  }
}

async function openImport(app: App, path: string, source = 'Manifest or table…') {
  await app.menu('import')
  await app.willChoose(path)
  await button(app.page.getByRole('dialog'), source).click()
}

test('a folder keeps two readers and one key, and its masks are exported twice', async ({
  app,
  folder,
}) => {
  const { page } = app
  const dialog = page.getByRole('dialog')
  await writeImages(join(folder, 'scans'), ['S1/flair', 'S1/seg_AB', 'S1/seg_CD', 'S2/flair'])
  writeFileSync(join(folder, 'scans/S2/t2.nii.gz'), 'no image')
  await app.createWorkspace(join(folder, 'workspace'))
  await openImport(app, join(folder, 'scans'), 'Folder of scans…')
  await button(page, /^Take every mask/)
    .first()
    .click()
  await expect(page.getByRole('textbox', { name: 'Reader of seg_CD' })).toHaveValue('CD')
  await dialog.getByText('Leave out damaged images').click()
  await choose(page, 'Pseudonyms', 'For every patient')
  await app.willChoose(join(folder, 'key.csv'))
  await fromMenu(page, 'Key…', /new key/)
  await app.willAnswer('Go back')
  await button(dialog, 'Close').click()
  await expect(dialog).toContainText('To be stored: 2 new patients')
  // On a slow machine the second click comes before the button is drawn as busy.
  await button(dialog, 'Import').evaluate((own: HTMLElement) => {
    own.click()
    own.click()
  })
  await expect(page.getByRole('alert')).toContainText(/left out:.*P-\w+, baseline: t2/)
  await expect(patientRows(page)).toHaveCount(2)
  const tasks = await app.call('tasks.list', {})
  expect(tasks.filter(({ title }) => title.startsWith('Importing'))).toHaveLength(1)
  expect(readFileSync(join(folder, 'key.csv'), 'utf8').match(/P-/g)).toHaveLength(2)

  mkdirSync(join(folder, 'masks'))
  await app.admit(join(folder, 'masks'))
  await app.call('cohorts.exportSegmentations', { path: join(folder, 'masks') })
  await saving(app, join(folder, 'masks'), async () => {
    await button(page, 'Export…').click()
    await choose(page, 'What', /Slicer/)
    await dialog.getByText('Write over the masks').click()
    await button(dialog, 'Export…').click()
  })
  expect(readdirSync(join(folder, 'masks')).join()).toMatch(/_AB\.seg.*_CD\.seg/)

  const sheets = [
    { sheet: 'About', data: [['Made for a test']] },
    {
      sheet: 'Data',
      data: [
        ['id', 'Who', 'age'],
        ['S1', 'Canary, Ann', 50],
        ['S2', 'Finch, Bo', 60],
      ],
    },
  ]
  await writeExcelFile(sheets).toFile(join(folder, 'clinical.xlsx'))
  await openImport(app, join(folder, 'clinical.xlsx'))
  await choose(page, 'Sheet', 'Data')
  await app.willChoose(join(folder, 'key.csv'))
  await fromMenu(page, 'Key…', /earlier key/)
  await expect(dialog.getByRole('row', { name: /^Who/ })).toContainText('Left out')
  await page.getByRole('combobox', { name: 'Read Who as' }).selectOption('keep')
  await expect(dialog).toContainText('4 new values')
  await confirmImport(page)
  await expect(page.getByRole('grid')).toContainText('Canary')
  await fromMenu(page, 'Manage', /Delete a variable/)
  await choose(page, 'What to delete', 'Who')
  await button(dialog, 'Delete permanently').click()
  await expect(page.getByRole('grid')).not.toContainText('Canary')
})

test('a second source needs a yes, an edit changes one exam, and long ids show whole', async ({
  app,
  folder,
}) => {
  const { page } = app
  const dialog = page.getByRole('dialog')
  const id = 'UCSF-PDGM-0004-WITH-A-VERY-LONG-SUFFIX-001'
  await writeImages(folder, ['a', 'b', 'c'])
  const manifest = (name, ...rows) => {
    writeFileSync(join(folder, name), ['patient,exam,flair,kps', ...rows].join('\n'))
    return join(folder, name)
  }
  await app.createWorkspace(join(folder, 'workspace'))
  await openImport(
    app,
    manifest('north.csv', `${id},postop,b.nii.gz,70`, `${id},preop,a.nii.gz,90`),
  )
  await confirmImport(page)
  await openImport(app, manifest('south.csv', `${id},preop,c.nii.gz,90`))
  await expect(dialog).toContainText('would replace stored scans (1)')
  await expect(button(dialog, 'Import')).toBeDisabled()
  await checkAccessibility(app)
  await dialog.getByText('I have checked who these patients are').click()
  await confirmImport(page)

  const cell = page.getByRole('gridcell', { name: id })
  expect(await cell.evaluate((own) => own.scrollWidth <= own.clientWidth)).toBe(true)
  const heading = page.getByRole('columnheader', { name: 'kps' })
  const before = (await heading.boundingBox())!
  await page.mouse.move(before.x + before.width - 3, before.y + 10)
  await page.mouse.down()
  await page.mouse.move(before.x + before.width + 57, before.y + 10)
  await page.mouse.up()
  expect((await heading.boundingBox())!.width).toBeCloseTo(before.width + 60, 0)

  await cell.click()
  await button(page, 'kps 90').click()
  const value = page.getByRole('textbox', { name: 'Value' })
  await value.fill('80')
  for (const exam of ['Every exam', 'preop']) await choose(page, 'For', exam)
  await expect(value).toHaveValue('80')
  await value.press('Enter')
  await expect(page.getByRole('complementary')).toContainText(/kps: 90 → 80preop/)
  await choose(page, 'Values of the exam', 'postop')
  await expect(button(page, 'kps 70')).toBeVisible()

  await fromMenu(page, 'Manage', /Add a variable/)
  await dialog.getByRole('textbox').fill('patient')
  await page.keyboard.press('Enter')
  await expect(dialog.getByRole('alert')).toContainText('Choose another name')
  await expect(dialog.getByRole('textbox')).toHaveValue('patient')
  await button(dialog, 'Cancel').click()

  await fromMenu(page, 'Manage', /Delete this cohort/)
  await button(dialog, 'Delete permanently').click()
  await expect(page.getByText('Drop a folder or a table here')).toBeVisible()
})
