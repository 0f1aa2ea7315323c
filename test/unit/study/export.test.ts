import { readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { gyrus } from '../../support/cli'
import { scratchFolder } from '../../support/scratch'
import { testServices } from '../../support/services'
import { numbersIn, smallStudy, watchedServices } from '../../support/small-study'

function folderWith(...names) {
  const folder = scratchFolder()
  for (const name of names) writeFileSync(join(folder, name), 'mine')
  return folder
}

const prepare = (outPath, sourcePaths = []) =>
  testServices().invoke('runs.prepareExport', { outPath, sourcePaths })

test('a run does not write over its study file', async () => {
  const { folder, studyPath, manifestPath, path } = await smallStudy()
  const written = readFileSync(studyPath, 'utf8')
  const options = ['--manifest', manifestPath, '--workspace', path, '--out', folder]
  const { status, stderr } = gyrus('run', studyPath, ...options)
  expect([status, readFileSync(studyPath, 'utf8')]).toEqual([2, written])
  expect(stderr).toMatch(/study\.yaml would be written over/)
})

test.each([[['study.yaml']], [['features.csv', 'study.yaml', 'results.json']]])(
  'a folder with the files %s, which no run wrote, is refused',
  (names) => expect(prepare(folderWith(...names))).rejects.toThrow(/not from an earlier run/),
)

test('an earlier export is replaced by a run, unless a source is among its files, and never by train', async () => {
  const { manifestPath, path } = await smallStudy()
  const { invoke, run } = await watchedServices(path)
  await invoke('cohorts.importManifest', { path: manifestPath })
  const numbers = await run()
  const outPath = scratchFolder()
  await invoke('runs.export', { id: 1, outPath })
  await prepare(outPath)
  await expect(prepare(outPath, [join(outPath, 'study.yaml')])).rejects.toThrow(/written over/)

  const table = { path: join(outPath, 'features.csv'), id: 'sample', target: 'class' }
  await expect(invoke('analysis.train', { ...table, outPath })).rejects.toThrow(/results of a run/)
  expect(numbersIn(outPath)).toEqual(numbers)
  await invoke('analysis.train', { ...table, outPath: join(outPath, 'trained') })
})

test('no output takes a name that a workspace keeps for itself', async () => {
  const { folder, manifestPath, path } = await smallStudy()
  const { invoke, run } = await watchedServices(path)
  await invoke('cohorts.importManifest', { path: manifestPath })
  await run()
  const link = join(folder, 'link')
  symlinkSync(path, link, 'junction')
  const volume = join(path, 'volumes', readdirSync(join(path, 'volumes'))[0])
  const modelPath = join(path, 'runs/1/model.gyrus')
  const elsewhere = testServices().invoke
  for (const call of [
    () => invoke('cohorts.export', { path: join(path, 'workspace.sqlite'), replace: true }),
    () => invoke('cohorts.export', { path: join(link, 'workspace.sqlite-wal'), replace: true }),
    () => invoke('runs.export', { id: 1, outPath: join(path, 'runs/2') }),
    () => elsewhere('models.export', { modelPath, outPath: join(path, 'models/1.gyrus') }),
    () => elsewhere('imaging.convert', { inputPath: join(folder, 'a.nii'), outputPath: volume }),
  ])
    await expect(call()).rejects.toThrow(/keeps for its own files/)
  await invoke('cohorts.export', { path: join(path, 'cohort.csv') })
  await invoke('runs.export', { id: 1, outPath: join(path, 'runs/first') })
  await elsewhere('models.export', { modelPath, outPath: join(folder, 'models/1.gyrus') })
})
