import { readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { withoutPaths } from '../../../main/rules/without-paths'
import { smallStudy, watchedServices } from '../../support/small-study'
import { scanStudy as study } from '../../support/synthetic-scans'

async function imported(intercept?) {
  const { folder, path, manifestPath } = await smallStudy()
  const services = await watchedServices(path, intercept)
  await services.invoke('cohorts.importManifest', { path: manifestPath })
  return { ...services, folder, path }
}

test('of two runs, the one that is cancelled by its number stops, and can be resumed', async () => {
  let held = true
  const { invoke, tasks } = await imported(({ name }) => held && name === 'studies.write')
  const start = async (seed) => {
    const ending = invoke('runs.start', { study: { ...study, seed } }).catch((error) => error)
    await expect.poll(() => tasks.list().at(-1).runId, { timeout: 60_000 }).toBeDefined()
    return { ending }
  }
  const [first, second] = [await start(5), await start(6)]
  const cancel = (run) =>
    invoke(
      'tasks.cancel',
      tasks.list().find(({ runId }) => runId === run),
    )
  await cancel(1)
  await first.ending
  expect((await invoke('runs.list', {})).map(({ state }) => state)).toEqual([
    'running',
    'cancelled',
  ])
  await cancel(2)
  await second.ending

  held = false
  expect(await invoke('runs.study', { id: 1 })).toMatchObject({ seed: 5, sequences: ['flair'] })
  const resumed = await invoke('runs.get', await invoke('runs.resume', { id: 1 }))
  expect(resumed).toMatchObject({ id: 3, state: 'done', seed: 5 })
})

test("two runs' data are compared, and neither's report lands among the other's results", async () => {
  const { invoke, folder } = await imported()
  await invoke('runs.start', { study })
  const { rows } = await invoke('cohorts.listing', {})
  await invoke('cohorts.exclude', { patientIds: [rows[0].id], reason: 'Motion' })
  await invoke('cohorts.setValue', { patientId: rows[1].id, variable: 'age', value: 20 })
  await invoke('cohorts.setValue', { patientId: rows[3].id, variable: 'kind', value: 'A' })
  await invoke('runs.start', { study })
  expect(await invoke('runs.dataChanges', { id: 2, otherId: 1 })).toEqual({
    onlyHere: [],
    onlyThere: ['CANARY-0'],
    changed: [
      { what: 'The value of age', patients: ['CANARY-1'] },
      { what: 'The class of kind', patients: ['CANARY-3'] },
    ],
  })

  const outPath = join(folder, 'results')
  await invoke('runs.export', { id: 1, outPath })
  const report = readFileSync(join(outPath, 'report.html'), 'utf8')
  await expect(invoke('reports.export', { id: 2, outPath })).rejects.toThrow('holds other results')
  expect(readFileSync(join(outPath, 'report.html'), 'utf8')).toBe(report)
})

test('the stored fault of a run names no path', async () => {
  const { invoke, path } = await imported()
  rmSync(join(path, 'volumes'), { recursive: true })
  await expect(invoke('runs.start', { study })).rejects.toThrow(path)
  const [{ fault }] = await invoke('runs.list', {})
  expect(fault).toMatch(/^The stored volume \(a file\) is missing/)
})

test.each([
  ['/data/John Doe/t1 John.nii.gz: it is truncated.', '(a file): it is truncated.'],
  ['/data/Jane Q. Doe/Series 3: it holds 2 images.', '(a file): it holds 2 images.'],
  ['/a/Doe.nii with /b c/Doe.seg.nrrd: no overlap.', '(a file) with (a file): no overlap.'],
  ['C:\\Scans\\Müller, Hans\\t1.nrrd is damaged.', '(a file) is damaged.'],
  ['\\\\server\\Doe\\t1.nii is damaged.', '(a file) is damaged.'],
  ["ENOSPC: no space, open '/home/jo/a.nrrd'", "ENOSPC: no space, open '(a file)'"],
  ['It is not in /data/Doe. Check it.', 'It is not in (a file). Check it.'],
  ['NOS/NEC is in 1/2 of T1 / T2, at 3 mm/s.', 'NOS/NEC is in 1/2 of T1 / T2, at 3 mm/s.'],
])('%s is stored without its paths', (text, stored) => {
  expect(withoutPaths(text)).toBe(stored)
})
