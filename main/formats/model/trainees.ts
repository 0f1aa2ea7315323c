import { createHash } from 'node:crypto'
import * as z from 'zod'
import { distinguishingFeatures } from '../../engine/cohort/scaled-features'
import type { Column, Dataset } from '../../engine/learning/dataset'
import { list, name } from '../../engine/learning/stored'
import { range } from '../../engine/learning/vectors'
import { placesOf, sum } from '../../engine/statistics/descriptive'
import type { Table } from '../table'
import { matchNames } from './columns'

/** Forty bits: too many for a chance match, and too few to hold a patient's values. */
const printLength = 10
const [fewestColumns, mostColumns] = [3, 12]
const mostPrints = 100_000
/** A stranger may match by chance once in this many. */
const leastOdds = 1000
/** The fingerprints that are tried for a row whose values were rounded. */
const mostTries = 256

const prints = z.string().regex(/^[0-9a-f]*$/)

/** A few features, each rounded to a step, and the fingerprints of the training rows' values in them. */
const band = z.strictObject({
  columns: list(
    z.strictObject({ name, step: z.number().positive(), decimals: z.int().optional() }),
    mostColumns,
  ),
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

const stepOf = (value: number, step: number): number => Math.floor(value / step + offset)

/** Null for a row that holds too little to be told from another. */
function rowPrint(steps: readonly number[]): string | null {
  const telling = steps.filter((own) => own !== 0 && Number.isFinite(own))
  return telling.length < Math.max(fewestColumns, steps.length / 2) ? null : printOf(steps.join())
}

/** The most decimals, and the most significant digits, that a column's values were saved with. */
function precisionOf(values: Float64Array): { decimals: number; digits: number } {
  const written = Array.from(values.filter(Number.isFinite).subarray(0, 200), (value) => {
    const [figures, exponent] = Math.abs(value).toExponential().replace('.', '').split('e')
    return { decimals: figures.length - 1 - Number(exponent), digits: figures.length }
  })
  return {
    decimals: Math.max(0, ...written.map(({ decimals }) => decimals)),
    digits: Math.max(1, ...written.map(({ digits }) => digits)),
  }
}

function bandsOf(
  features: readonly Column[],
  count: number,
  { patients, samples }: Dataset,
): Band[] {
  // Saving with few decimals spoils the small features, so those are kept apart from the large.
  const telling = distinguishingFeatures(features, count * mostColumns).sort(
    (a, b) => b.spread - a.spread,
  )
  const bandCount = Math.max(1, Math.floor(telling.length / mostColumns))
  const firstRows = Array.from(placesOf(samples).values(), ([row]) => row).slice(0, mostPrints)
  return range(bandCount).flatMap((place) => {
    const own = telling.slice(place * mostColumns, (place + 1) * mostColumns)
    // Coarse steps survive a table being saved with fewer digits. Few columns need fine ones.
    const steps = 2 ** Math.max(8, Math.ceil(48 / own.length))
    const bits = own.map(({ spread, resolution }) =>
      Math.log2(3 * Math.min(steps, spread / resolution)),
    )
    if (own.length < fewestColumns || 2 ** sum(bits) < leastOdds * firstRows.length) return []
    const columns = own.map(({ column, spread }) => ({
      name: column.name,
      step: Number((spread / steps).toPrecision(2)),
      decimals: precisionOf(column.values).decimals,
    }))
    const holders = placesOf(
      firstRows.map((row) =>
        rowPrint(own.map(({ column }, j) => stepOf(column.values[row], columns[j].step))),
      ),
    )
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

/** The first and the last step in which a row's value may have lain, before the table was saved again. */
function stepsBeforeRounding(
  { step, decimals: trained = 0 }: Band['columns'][number],
  values: Float64Array,
): (row: number) => [first: number, last: number] {
  const { decimals, digits } = precisionOf(values)
  return (row) => {
    const lastDigit = Math.floor(Math.log10(Math.abs(values[row]))) + 1 - digits
    const error = decimals < trained ? 10 ** Math.max(-decimals, lastDigit) / 2 : 0
    return [stepOf(values[row] - error, step), stepOf(values[row] + error, step)]
  }
}

/** Whether a row has one of the fingerprints. Null where it was rounded too far to tell. */
function isKnown(spans: readonly [number, number][], known: ReadonlySet<string>): boolean | null {
  let tries: number[][] = [[]]
  for (const [first, last] of spans) {
    const count = last - first + 1 || 1
    if (count * tries.length > mostTries) return null
    tries = tries.flatMap((steps) => range(count).map((n) => [...steps, first + n]))
  }
  return tries.some((steps) => known.has(rowPrint(steps) ?? ''))
}

/** The rows of a table that a model was trained on, and whether the table gave a way to tell of each row. */
export function traineeRows({ rows }: Trainees, table: Table): { rows: number[]; isSure: boolean } {
  const numbers = new Map(table.columns.map((column) => [column.name, column.numbers]))
  const tests = rows.flatMap(({ columns, prints }) => {
    const wanted = columns.map(({ name }) => name)
    const values = matchNames(wanted, [...numbers.keys()]).flatMap(
      (found) => numbers.get(found ?? '') ?? [],
    )
    if (values.length < columns.length) return []
    const known = unpacked(prints)
    const spans = columns.map((column, j) => stepsBeforeRounding(column, values[j]))
    return (row: number) =>
      isKnown(
        spans.map((spanOf) => spanOf(row)),
        known,
      )
  })
  const answers = range(table.rowCount).map((row) => tests.map((test) => test(row)))
  return {
    rows: answers.flatMap((own, row) => (own.includes(true) ? row : [])),
    isSure: answers.every((own) => own.some((answer) => answer !== null)),
  }
}

/** Tells by its content key whether a model was trained on a scan. */
export function traineeScans({ scans }: Trainees): (key: string) => boolean {
  const known = unpacked(scans)
  return (key) => known.has(printOf(key))
}
