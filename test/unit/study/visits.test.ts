import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'csv-parse/sync'
import { expect, test } from 'vitest'
import { gyrus } from '../../support/cli'
import { smallStudy } from '../../support/small-study'
import { csvOf } from '../../support/synthetic-scans'

test("a run takes its manifest's visits, and no other in place of one that cannot be read", async () => {
  const { folder, rows, manifestPath, studyPath, path } = await smallStudy()
  const run = (manifest) => {
    writeFileSync(manifestPath, csvOf(manifest))
    const out = join(folder, 'out')
    gyrus('run', studyPath, '--manifest', manifestPath, '--workspace', path, '--out', out)
    const features = parse(readFileSync(join(out, 'features.csv')), { columns: true })
    return features.map(({ age }) => Number(age))
  }
  const [before, after] = ['preop', 'postop'].map((exam, visit) =>
    rows.map((row, n) => ({ ...row, exam, age: 100 * visit + n })),
  )
  const agesOf = (visits) => visits.map(({ age }) => age)
  expect(run([...before, ...after])).toEqual(agesOf(before))
  expect(run(after)).toEqual(agesOf(after))
  const spoilt = before.with(0, { ...before[0], flair: 'gone.nii' })
  expect(run([...spoilt, ...after])).toEqual(agesOf(before.slice(1)))
})
