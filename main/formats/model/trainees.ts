import { createHash } from 'node:crypto'
import * as z from 'zod'
import { tellingFeatures } from '../../engine/cohort/scaled-features'
import type { Column, Dataset } from '../../engine/learning/dataset'
import { list, name } from '../../engine/learning/stored'
import { range } from '../../engine/learning/vectors'
import { placesOf } from '../../engine/statistics/descriptive'
import type { Table } from '../table'
import { matchNames } from './columns'

/** Forty bits: too many for a chance match, and too few to hold a patient's values. */
const printLength = 10
const [fewestColumns, mostColumns] = [3, 12]
const mostPrints = 100_000

const prints = z.string().regex(/^[0-9a-f]*$/)

/** A few features, each rounded to a step, and the fingerprints of the training rows' values in them. */
const band = z.strictObject({
  columns: list(z.strictObject({ name, step: z.number().positive() }), mostColumns),
  prints,
})
type Band = z.infer<typeof band>

/** One-way fingerprints of what a model was trained on, in sorted order. No id goes into them. */
export const trainees = z.strictObject({ rows: list(band, 4), scans: prints })
export type Trainees = z.infer<typeof trainees>

const printOf = (text: string): string =>
  createHash('sha256').update(text).digest('hex').slice(0, printLength)
const packed = (some: Iterable<string>): string => [...new Set(some)].sort().join('')
const unpacked = (text: string): Set<string> =>
  new Set(text.match(RegExp(`.{${printLength}}`, 'g')))

/** Keeps the edges of the steps off the round numbers that tables hold. */
const offset = 1 / Math.PI

/** Null for a row that holds too little to be told from another. */
function rowPrint(
  columns: Band['columns'],
  values: readonly Float64Array[],
  row: number,
): string | null {
  const steps = columns.map(({ step }, j) => Math.floor(values[j][row] / step + offset))
  const telling = steps.filter((own) => own !== 0 && Number.isFinite(own))
  return telling.length < Math.max(fewestColumns, steps.length / 2) ? null : printOf(steps.join())
}

function bandsOf(
  features: readonly Column[],
  count: number,
  { patients, samples }: Dataset,
): Band[] {
  const telling = tellingFeatures(features, count * mostColumns)
  const bandCount = Math.max(1, Math.floor(telling.length / mostColumns))
  const firstRows = Array.from(placesOf(samples).values(), ([row]) => row).slice(0, mostPrints)
  return range(telling.length < fewestColumns ? 0 : bandCount).map((place) => {
    const own = telling.filter((_, j) => j % bandCount === place).slice(0, mostColumns)
    // Coarse steps survive a table being saved with fewer digits. Few columns need fine ones.
    const steps = 2 ** Math.max(8, Math.ceil(48 / own.length))
    const columns = own.map(({ column, spread }) => ({
      name: column.name,
      step: Number((spread / steps).toPrecision(2)),
    }))
    const values = own.map(({ column }) => column.values)
    const holders = placesOf(firstRows.map((row) => rowPrint(columns, values, row)))
    // What two patients share could be a stranger's too.
    const unique = [...holders].flatMap(([print, places]) =>
      new Set(places.map((n) => patients[firstRows[n]])).size === 1 ? (print ?? []) : [],
    )
    return { columns, prints: packed(unique) }
  })
}

/** `inputs` are the columns that the model reads, which may be all that another table has. */
export function traineesOf(
  dataset: Dataset,
  inputs: readonly string[],
  scanKeys: readonly string[],
): Trainees {
  const features = dataset.columns.filter(({ role }) => role === 'feature')
  const read = new Set(inputs)
  const own = features.filter(({ name }) => read.has(name))
  return {
    rows: [
      ...bandsOf(features, 3, dataset),
      ...(own.length < features.length ? bandsOf(own, 1, dataset) : []),
    ],
    scans: packed(scanKeys.map(printOf)),
  }
}

/** The rows of a table that a model was trained on. Null where the table gives no way to tell. */
export function traineeRows({ rows }: Trainees, table: Table): number[] | null {
  const numbers = new Map(table.columns.map((column) => [column.name, column.numbers]))
  const tests = rows.flatMap(({ columns, prints }) => {
    const wanted = columns.map(({ name }) => name)
    const values = matchNames(wanted, [...numbers.keys()]).flatMap(
      (found) => numbers.get(found ?? '') ?? [],
    )
    const known = unpacked(prints)
    const test = (row: number): boolean => known.has(rowPrint(columns, values, row) ?? '')
    return values.length < columns.length ? [] : [test]
  })
  return tests.length === 0
    ? null
    : range(table.rowCount).filter((row) => tests.some((test) => test(row)))
}

/** Tells by its content key whether a model was trained on a scan. */
export function traineeScans({ scans }: Trainees): (key: string) => boolean {
  const known = unpacked(scans)
  return (key) => known.has(printOf(key))
}
