import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { unzipSync } from 'fflate'
import { expect, test } from 'vitest'
import { unpack } from '../../../main/engine/editing/packing'
import { scratchFolder } from '../../support/scratch'
import { testServices } from '../../support/services'
import { editedLabels, editedPatient } from '../faults/journey'

// A failure here means that users' workspaces would no longer open, or would give other numbers.
// Mend the code, not the file. make-fixture.ts says how it was made, from synthetic scans.
test('a version 1 workspace opens whole, and its run can be read and repeated', async () => {
  const [path, outPath] = [scratchFolder(), scratchFolder()]
  const files = unzipSync(readFileSync(join(import.meta.dirname, 'version-1.zip')))
  for (const [name, bytes] of Object.entries(files)) {
    mkdirSync(dirname(join(path, name)), { recursive: true })
    writeFileSync(join(path, name), bytes)
  }
  const { invoke } = testServices()
  await invoke('workspace.open', { path })
  expect((await invoke('workspace.check', {})).problems).toEqual([])
  const { rows, variables, endpoints } = await invoke('cohorts.listing', {})
  expect(rows).toHaveLength(8)
  expect([...variables.map(({ name }) => name), ...endpoints]).toEqual(['age', 'kind', 'overall'])
  const { versions } = await invoke('viewing.exam', { patient: editedPatient })
  expect(unpack(await invoke('viewing.labels', { key: versions[3].key }))).toEqual([
    editedLabels(2),
  ])
  expect(await invoke('models.inspect', { modelId: 1 })).toMatchObject({ classes: ['A', 'B'] })
  const unchanged = { changed: [], added: [], removed: [] }
  expect(await invoke('runs.staleness', { id: 1 })).toEqual({ ...unchanged, olderMethod: true })
  const exported = (name) => readFileSync(join(outPath, name), 'utf8')
  expect(await invoke('reports.export', { id: 1, outPath })).toContain(join(outPath, 'report.html'))
  expect(exported('captions.csv')).toContain('Out of date.')
  expect(await invoke('runs.export', { id: 1, outPath })).toContain(
    join(outPath, 'OUT-OF-DATE.txt'),
  )
  for (const name of ['report.html', 'report.json', 'OUT-OF-DATE.txt'])
    expect(exported(name)).toMatch(/out of date: .* older method/)

  const { results } = await invoke('runs.get', { id: 1 })
  await invoke('workspace.reclaim', { cache: true })
  const repeated = await invoke('runs.get', await invoke('runs.repeat', { id: 1 }))
  const [stored, again] = [results, repeated.results].map(({ validations }) => validations[0])
  expect(again.heldOutIn).toEqual(stored.heldOutIn)
  // Age separates the classes in some of these folds. The older method let its weight grow without
  // limit, and ranked one more of the 32 pairs wrongly.
  const { value, low, high } = results.headline
  expect(repeated.results.headline.value).toBe(value + 1 / 32)
  // The stored interval has no allowance for overlapping training sets, so a new one is wider.
  expect(repeated.results.headline.low).toBeLessThan(low)
  expect(repeated.results.headline.high).toBeGreaterThanOrEqual(high)
  expect(await invoke('runs.staleness', { id: 2 })).toEqual(unchanged)
  await invoke('runs.export', { id: 2, outPath })
  expect(exported('report.html')).not.toContain('out of date')
  expect(existsSync(join(outPath, 'OUT-OF-DATE.txt'))).toBe(false)
  expect(await invoke('runs.features', { id: 2 })).toEqual(await invoke('runs.features', { id: 1 }))
})
