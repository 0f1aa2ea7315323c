import * as z from 'zod'
import { InputError } from '../input-error'
import { limits, list, numbers } from '../learning/stored'
import { type FinalModel, predictModel } from '../validation/fitting/final-model'
import type { InputSummary } from './distribution'
import { inputsOf, sitesOf } from './inputs'

/** A self-test: made-up rows, and what the model predicted for them when it was trained. */
export const probe = z.strictObject({
  /** In the order of the model's inputs: null is missing, and a category is its level's index. */
  rows: list(list(z.number().nullable(), limits.columns), 20).min(1),
  predictions: list(numbers, 20),
})
type Probe = z.infer<typeof probe>

/** Allows for rounding differences between JavaScript engines, but not for a changed model. */
const tolerance = 1e-7
const probedRows = 4

function predictRows(model: FinalModel, rows: Probe['rows']): number[][] {
  const sites = sitesOf(model)
  const columns = inputsOf(model).map((input, j) => ({
    ...input,
    values: Float64Array.from(rows, (row) => row[j] ?? NaN),
  }))
  const predictors = {
    rowCount: rows.length,
    columns,
    sites: rows.map((_, row) => sites[row % sites.length]),
  }
  return predictModel(model, predictors).predictions.map((prediction) => [...prediction])
}

/** The first row has only missing values. The other rows vary around each input's mean. */
export function probeOf(model: FinalModel, summaries: readonly InputSummary[]): Probe {
  const inputs = inputsOf(model)
  const rows = Array.from({ length: probedRows }, (_, row) =>
    inputs.map(({ levels }, j) => {
      if (row === 0) return null
      if (levels) return (row + j) % levels.length
      const { mean, sd } = summaries[j].moments ?? { mean: 0, sd: 1 }
      return mean + sd * Math.sin(row * (j + 1))
    }),
  )
  return { rows, predictions: predictRows(model, rows) }
}

export function passesProbe(model: FinalModel, { rows, predictions }: Probe): boolean {
  const agrees = (found: readonly number[], row: number): boolean =>
    found.length === predictions.at(row)?.length &&
    found.every((value, k) => Math.abs(value - predictions[row][k]) <= tolerance)
  try {
    return predictRows(model, rows).every(agrees)
  } catch (error) {
    if (error instanceof InputError) return false
    throw error
  }
}
