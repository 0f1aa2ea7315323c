import { createHash } from 'node:crypto'
import * as z from 'zod'
import { distinguishingFeatures } from '../../engine/cohort/scaled-features'
import type { Column, Dataset } from '../../engine/learning/dataset'
import { list, name } from '../../engine/learning/stored'
import { range } from '../../engine/learning/vectors'
import { placesOf, sum } from '../../engine/statistics/descriptive'
import type { Table } from '../table'
import { matchNames } from './columns'

/** Forty bits: enough to avoid chance matches, and too few to reveal a patient's values. */
const printLength = 10
const [minColumns, maxColumns] = [3, 12]
const maxPrints = 100_000
/** A new patient may match by chance at most once in this many. */
const minOdds = 1000
/** The most fingerprints to try for a row whose values were rounded. */
const maxTries = 256

const prints = z.string().regex(/^[0-9a-f]*$/)

/** A few features, each rounded to a step, and the fingerprints of the training rows' values in them. */
const band = z.strictObject({
  columns: list(
    z.strictObject({ name, step: z.number().positive(), decimals: z.int().optional() }),
    maxColumns,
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

/** Keeps the edges of the steps away from round numbers, which are common in tables. */
const offset = 1 / Math.PI

const stepOf = (value: number, step: number): number => Math.floor(value / step + offset)

/** Null for a row with too few informative values to identify it. */
function rowPrint(steps: readonly number[]): string | null {
  const informative = steps.filter((step) => step !== 0 && Number.isFinite(step))
  return informative.length < Math.max(minColumns, steps.length / 2) ? null : printOf(steps.join())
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
  // Saving with few decimals destroys small features, so group the features by scale.
  const informative = distinguishingFeatures(features, count * maxColumns).sort(
    (a, b) => b.spread - a.spread,
  )
  const bandCount = Math.max(1, Math.floor(informative.length / maxColumns))
  const firstRows = Array.from(placesOf(samples).values(), ([row]) => row).slice(0, maxPrints)
  return range(bandCount).flatMap((place) => {
    const own = informative.slice(place * maxColumns, (place + 1) * maxColumns)
    // Coarse steps survive a table being saved with fewer digits. With few columns, finer steps are
    // needed to identify a row.
    const steps = 2 ** Math.max(8, Math.ceil(48 / own.length))
    const bits = own.map(({ spread, resolution }) =>
      Math.log2(3 * Math.min(steps, spread / resolution)),
    )
    if (own.length < minColumns || 2 ** sum(bits) < minOdds * firstRows.length) return []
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
    // Drop a fingerprint that two patients share, since a new patient could have it too.
    const unique = [...holders].flatMap(([print, places]) =>
      new Set(places.map((n) => patients[firstRows[n]])).size === 1 ? (print ?? []) : [],
    )
    return { columns, prints: packed(unique) }
  })
}

/**
 * Fingerprints the training data. `inputs` are the model's columns, which get a separate band since
 * another table may have only those.
 */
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

/** The range of steps that a row's value could have been in before the table was rounded. */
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

/** Whether a row matches a fingerprint. Null if it was rounded too much to tell. */
function isKnown(spans: readonly [number, number][], known: ReadonlySet<string>): boolean | null {
  let tries: number[][] = [[]]
  for (const [first, last] of spans) {
    const count = last - first + 1 || 1
    if (count * tries.length > maxTries) return null
    tries = tries.flatMap((steps) => range(count).map((n) => [...steps, first + n]))
  }
  return tries.some((steps) => known.has(rowPrint(steps) ?? ''))
}

/**
 * The rows of a table that a model was trained on. `isSure` says whether every row could be
 * checked.
 */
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

/** Returns a test of whether a model was trained on a scan, by its content key. */
export function traineeScans({ scans }: Trainees): (key: string) => boolean {
  const known = unpacked(scans)
  return (key) => known.has(printOf(key))
}
