import { execFileSync } from 'node:child_process'
import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from '../e2e/support/app'
import { button, expectRun, fromMenu, patientRows, saving } from '../e2e/support/screens'

const resources = (...parts: string[]) => join(process.env.GYRUS_INSTALL!, 'resources', ...parts)

/** The launcher, linked to as docs/install.md advises. */
function gyrusIn(folder: string) {
  const link = join(folder, 'gyrus')
  symlinkSync(resources('bin', 'gyrus'), link)
  return (...words: string[]) =>
    execFileSync(link, words, { cwd: folder, encoding: 'utf8', stdio: 'pipe' })
}

test('the packaged command line finds its wasm modules', ({ folder }) => {
  const gyrus = gyrusIn(folder)
  const head = resources('app.asar.unpacked', 'resources', 'atlas', 'head.nii.gz')
  gyrus('n4', head, 'even.nii', '--levels', '1', '--iterations', '2')
  gyrus('register', head, 'even.nii', 'moved.nii')
  const header = 'NDims = 3\nDimSize = 2 2 2\nElementType = MET_UCHAR\nElementDataFile = LOCAL\n'
  writeFileSync(join(folder, 'cube.mha'), `ObjectType = Image\n${header}12345678`)
  gyrus('convert', 'cube.mha', 'cube.nii')
  expect(readdirSync(folder)).toEqual(expect.arrayContaining(['moved.nii', 'cube.nii']))
  // MindGrab takes minutes to run.
  const mindGrab = 'app.asar.unpacked/node_modules/@brainchop/core/dist/brainchop-mindgrab'
  for (const kind of ['js', 'wasm']) expect(existsSync(resources(`${mindGrab}.${kind}`))).toBe(true)
})

test('the packaged command line runs the demo, and the window reruns it', async ({
  launch,
  folder,
}) => {
  const gyrus = gyrusIn(folder)
  const report = join(folder, 'my demo', 'report.html')
  expect(gyrus('demo', '--patients', '6', '--out', 'my demo')).toContain(report)
  expect(readFileSync(report, 'utf8').includes('data:font/woff2')).toBe(true)
  expect(() => gyrus('no-such-command')).toThrow(expect.objectContaining({ status: 2 }))

  const app = await launch()
  const { page } = app
  await app.willChoose(join(folder, 'my demo', 'workspace'))
  await button(page, /^Open workspace/).click()
  await expect(patientRows(page)).toHaveCount(6)
  await app.menu('study')
  await button(page, /^tumour-regions/i).click()
  await button(page, 'Run the study').click()
  await expectRun(page, 2)
  const png = await saving(app, join(folder, 'roc.png'), () =>
    fromMenu(page, 'Save ROC curves', /PNG/),
  )
  expect(readFileSync(png, 'latin1').slice(1, 4)).toBe('PNG')
})
