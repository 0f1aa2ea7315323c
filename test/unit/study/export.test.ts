import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { gyrus } from '../../support/cli'
import { scratchFolder } from '../../support/scratch'
import { testServices } from '../../support/services'
import { smallStudy } from '../../support/small-study'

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

test.each([[['study.yaml']], [['features.csv', 'results.json']]])(
  'a folder with the files %s, which no run wrote, is refused',
  (names) => expect(prepare(folderWith(...names))).rejects.toThrow(/not from an earlier run/),
)

test('an earlier export is replaced, unless a source is among its files', async () => {
  const folder = folderWith('study.yaml', 'features.csv', 'results.json')
  await prepare(folder)
  await expect(prepare(folder, [join(folder, 'study.yaml')])).rejects.toThrow(/written over/)
})
