import * as z from 'zod'
import type { Column } from '../learning/dataset'
import { valueKey } from '../cohort/categories'
import { levelNames, mergedNames } from '../learning/levels'
import { limits, list, name } from '../learning/stored'
import { mean, variance } from '../statistics/descriptive'
import type { Input } from './inputs'

/**
 * A summary of fewer patients than this would nearly reveal their own values, so it is left out.
 */
export const fewestToSummarise = 5
/**
 * A value more than this many standard deviations from the mean is unusual. The true range is not
 * stored, because its ends are patients' own values.
 */
export const rangeSds = 3

const share = z.number().min(0).max(1)

export const inputSummary = z.strictObject({
  name,
  /** The share of rows with no value. */
  missing: share,
  moments: z.strictObject({ mean: z.number(), sd: z.number().nonnegative() }).nullable(),
  /** For a categorical input: each level's share of the rows that have a value. */
  levels: list(z.strictObject({ name, share }), limits.levels).nullable(),
})
export type InputSummary = z.infer<typeof inputSummary>

/** Rounds to the largest power of ten that is no greater than `precision`. */
export function roundedTo(value: number, precision: number): number {
  const step = 10 ** Math.floor(Math.log10(precision))
  return step > 0 ? Number((Math.round(value / step) * step).toPrecision(15)) + 0 : value
}

export function momentsOf({ values }: Column): { mean: number; sd: number } {
  const known = values.filter(Number.isFinite)
  return { mean: mean(known), sd: Math.sqrt(variance(known)) }
}

/** Each row's level, in the form that the pipeline matches levels by. Null if it is missing. */
function levelKeys(column: Column, { merges }: Input): (string | null)[] {
  return mergedNames(levelNames(column), merges).map((name) => name && valueKey(name))
}

export function summariseInput(
  input: Input,
  column: Column,
  patients: readonly string[],
): InputSummary {
  const rows = patients.filter((_, row) => Number.isFinite(column.values[row]))
  const missing = roundedTo(1 - rows.length / patients.length, 0.01)
  const bare = { name: input.name, missing, moments: null, levels: null }
  if (new Set(rows).size < fewestToSummarise) return bare
  if (input.levels) {
    const names = levelKeys(column, input)
    const levels = input.levels.map((level) => {
      const count = names.filter((own) => own === valueKey(level)).length
      return { name: level, share: roundedTo(count / rows.length, 0.01) }
    })
    return { ...bare, levels }
  }
  const { mean, sd } = momentsOf(column)
  const precision = (sd || Math.abs(mean)) / 100
  if (!Number.isFinite(precision)) return bare
  return { ...bare, moments: { mean: roundedTo(mean, precision), sd: roundedTo(sd, precision) } }
}

/** Summarises a column that is not a model input. Levels with too few patients are not named. */
export function summariseColumn(
  { name, values, levels }: Omit<Column, 'role'>,
  patients: readonly string[],
): InputSummary {
  const isCommon = (_: string, code: number): boolean =>
    new Set(patients.filter((_, row) => values[row] === code)).size >= fewestToSummarise
  const input = {
    name,
    role: 'covariate' as const,
    levels: levels?.filter(isCommon).slice(0, limits.levels),
  }
  return summariseInput(input, { ...input, values, levels }, patients)
}

/** For each row, whether its value is far from the training mean, or of a category that training lacked. */
export function outsideRange(input: Input, { moments }: InputSummary, column: Column): boolean[] {
  if (input.levels) {
    const known = new Set(input.levels.map(valueKey))
    return levelKeys(column, input).map((level) => level !== null && !known.has(level))
  }
  return Array.from(
    column.values,
    (value) => moments !== null && Math.abs(value - moments.mean) > rangeSds * moments.sd,
  )
}

export interface Drift {
  readonly training: InputSummary
  readonly external: InputSummary
  /**
   * The difference of the means, in training standard deviations. For a category, that of the level
   * whose share moved most. Null where either side has no summary.
   */
  readonly shift: number | null
  /** The share of rows whose value is unusual for the training patients. */
  readonly outside: number
}

function shiftBetween(training: InputSummary, external: InputSummary): number | null {
  const shifts =
    training.moments && external.moments
      ? [(external.moments.mean - training.moments.mean) / training.moments.sd]
      : (training.levels ?? []).map(
          ({ share }, n) =>
            ((external.levels?.at(n)?.share ?? NaN) - share) / Math.sqrt(share * (1 - share)),
        )
  const [largest] = shifts.filter(Number.isFinite).sort((a, b) => Math.abs(b) - Math.abs(a))
  return shifts.some(Number.isFinite) ? roundedTo(largest, 0.01) : null
}

export function driftOf(
  input: Input,
  training: InputSummary,
  column: Column,
  patients: readonly string[],
): Drift {
  const external = summariseInput(input, column, patients)
  const outside = outsideRange(input, training, column).filter(Boolean).length / patients.length
  return {
    training,
    external,
    shift: shiftBetween(training, external),
    outside: roundedTo(outside, 0.01),
  }
}
