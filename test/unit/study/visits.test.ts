import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'csv-parse/sync'
import { expect, test } from 'vitest'
import { gyrus } from '../../support/cli'
import { smallStudy, watchedServices } from '../../support/small-study'
import { csvOf, scanStudy } from '../../support/synthetic-scans'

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

test("a study says when a second reader's mask stands in for the first's", async () => {
  const { rows, manifestPath, path } = await smallStudy()
  const masked = rows.map((row, n) => ({
    ...row,
    mask: n < 2 ? '' : row.mask,
    mask_auto: row.mask,
  }))
  writeFileSync(manifestPath, csvOf(masked))
  const { invoke } = await watchedServices(path)
  await invoke('cohorts.importManifest', { path: manifestPath })
  const { notes } = await invoke('studies.check', { study: scanStudy })
  expect(notes.join()).toContain('not all by one reader: auto (2), unnamed (6)')
})
