// A seeded table of independent normal features, two of which tell its classes apart.
// As a program it writes that table as CSV, for a peer to read: synthetic-table.ts ROWS FEATURES PATH
import { writeFileSync } from 'node:fs'
import { range } from '../../main/engine/learning/vectors'
import { Random } from '../../main/engine/statistics/random'
import { classes, column, datasetOf } from '../support/learning'

export function syntheticTable(rows: number, features: number) {
  const random = new Random(`${rows} x ${features}`)
  const draw = () => range(rows).map(() => random.normal())
  const columns = range(features).map((j) => column(`f${j}`, draw()))
  const [a, b] = columns.map(({ values }) => values)
  return datasetOf(
    columns,
    classes(
      draw().map((noise, row) => Number(a[row] - b[row] > noise)),
      2,
    ),
  )
}

/** The numbers have their full precision. */
export function writeSyntheticTable(rows: number, features: number, path: string) {
  const { columns, outcome, patients } = syntheticTable(rows, features)
  const lines = patients.map((id, row) =>
    [id, outcome.labels[row], ...columns.map(({ values }) => values[row])].join(),
  )
  const header = ['id', 'class', ...columns.map(({ name }) => name)].join()
  writeFileSync(path, `${[header, ...lines].join('\n')}\n`)
}

if (process.argv[1] === import.meta.filename)
  writeSyntheticTable(Number(process.argv[2]), Number(process.argv[3]), process.argv[4])
