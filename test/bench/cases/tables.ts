import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { boosting } from '../../../main/engine/learning/learners/boosting'
import { principalComponents } from '../../../main/engine/learning/principal-axes'
import { valuesOf } from '../../../main/engine/learning/training'
import { Random } from '../../../main/engine/statistics/random'
import { readTable } from '../../../main/formats/table'
import type { BenchCase, ScriptedTarget } from '../case'
import { syntheticTable, writeSyntheticTable } from '../synthetic-table'

const beside = (name: string) => join(import.meta.dirname, '..', name)

/** The peer is given the command that writes the table that Gyrus was timed on. */
function target(peer: string, work: string, ...size: number[]): ScriptedTarget {
  const write = [process.execPath, ...process.execArgv, beside('synthetic-table.ts')]
  const script = [beside('time-table-peers.py'), work, ...write, ...size.map(String)]
  return { peer, floor: 1, aim: 2, script }
}

/** Both sides read the file, from the system's cache. */
const csvCase = (id: string, rows: number, features: number): BenchCase => ({
  id,
  peers: [
    target('pandas, exact', 'read_exactly', rows, features),
    // Gyrus rounds every number exactly, which pandas does only when it is asked to.
    target('pandas, inexact', 'read', rows, features),
  ],
  prepare() {
    const folder = mkdtempSync(join(tmpdir(), 'gyrus-bench-'))
    process.on('exit', () => rmSync(folder, { recursive: true }))
    const path = join(folder, 'table.csv')
    writeSyntheticTable(rows, features, path)
    return () => readTable(path)
  },
})

export const cases: BenchCase[] = [
  csvCase('csv', 5000, 1000),
  csvCase('csv-narrow', 100_000, 50),
  {
    id: 'pca',
    peers: [target('sklearn', 'pca', 1200, 1000)],
    prepare() {
      const data = syntheticTable(1200, 1000)
      return () => principalComponents(valuesOf(data), data.rowCount, { variance: 0.98 })
    },
  },
  {
    id: 'boosting',
    peers: [target('sklearn', 'boosting', 5000, 100)],
    prepare() {
      const training = { ...syntheticTable(5000, 100), weights: new Float64Array(5000).fill(1) }
      return () => boosting.fit(training, boosting.params.parse({}), { random: new Random(0) })
    },
  },
]
