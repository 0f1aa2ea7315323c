import * as z from 'zod'
import { type Column, type Outcome, takeNumbers, takeOutcome } from '../../learning/dataset'
import { name } from '../../learning/stored'
import { classIndicators } from '../../learning/training'
import { mean, type Numbers } from '../../statistics/descriptive'
import { type Basis, newDirections, partialAssociation } from '../../statistics/projection'
import { baselineHazard } from '../../survival/cox'
import { stepAt } from '../../survival/survival'
import type { Plan } from '../plan'
import { acquisitionVariables, knownVariables } from './variables'

/**
 * A linear spline with its knot at `at`, so that a numeric variable can have another slope on each
 * side.
 */
export const bend = z.strictObject({ variable: name, at: z.number() })
export type Bend = z.infer<typeof bend>

/** The columns of one fit of the reference model. */
export interface Terms {
  readonly columns: readonly Column[]
  readonly acquisition: readonly string[]
  readonly bends: readonly Bend[]
}

/**
 * The p-value under which a term joins the reference. A needless term costs little, but the effect
 * of an omitted one would be credited to the features.
 */
const acquisitionP = 0.05
const bendP = 0.01

export const bendName = ({ variable }: Bend): string => `${variable}, from its mean`

export function bentColumn({ role, values }: Column, own: Bend): Column {
  return { name: bendName(own), role, values: values.map((value) => Math.abs(value - own.at)) }
}

/** Replaces each missing value by the mean. */
export function filled(values: Float64Array): Float64Array {
  const centre = mean(values.filter(Number.isFinite)) || 0
  return values.map((value) => (Number.isFinite(value) ? value : centre))
}

/** A number as it is, and a category as a 0/1 column for each of its values. */
function designOf({ values, levels }: Column, rows: Numbers): Float64Array[] {
  const own = takeNumbers(values, rows)
  if (!levels) return [filled(own)]
  return [...new Set(own)].map((code) => own.map((value) => Number(Object.is(value, code))))
}

/** An orthonormal basis of the intercept and the columns, on some rows. */
export function basisOf(columns: readonly Column[], rows: Numbers): Basis {
  const constant = new Float64Array(rows.length).fill(1)
  return newDirections([constant, ...columns.flatMap((column) => designOf(column, rows))])
}

/** The outcome as numbers: 0/1 for each class, or the log-rank scores (events less those expected). */
function outcomeScores(outcome: Outcome): Float64Array[] {
  if (outcome.kind === 'classes') return classIndicators(outcome)
  const { days, cumulativeHazard } = baselineHazard(new Float64Array(outcome.days.length), outcome)
  return [outcome.days.map((day, i) => outcome.events[i] - stepAt(days, cumulativeHazard, day, 0))]
}

/**
 * Chooses the reference model's terms, from the outcomes of the `training` rows only. It starts
 * with the known variables. It adds each acquisition variable that predicts the outcome beyond
 * them, and then a spline for each non-linear effect. The features would otherwise get the credit
 * for these.
 */
export function referenceTerms({ data, samples }: Plan, training: Int32Array): Terms {
  const rows = [...new Map(Array.from(training, (row) => [samples.ofRow[row], row])).values()]
  const scores = outcomeScores(takeOutcome(data.dataset.outcome, rows))
  const columns = knownVariables(data)
  let basis = basisOf(columns, rows)
  const pOf = (...added: Column[]): number =>
    partialAssociation(
      scores,
      added.flatMap((column) => designOf(column, rows)),
      basis,
    )
  const join = (column: Column): void => {
    columns.push(column)
    basis = [...basis, ...newDirections(designOf(column, rows), basis)]
  }
  const bendOf = (column: Column): Bend => ({
    variable: column.name,
    at: mean(filled(takeNumbers(column.values, rows))),
  })

  const acquisition: string[] = []
  for (const column of acquisitionVariables(data)) {
    const bent = column.levels ? [] : [bentColumn(column, bendOf(column))]
    if (pOf(column, ...bent) >= acquisitionP) continue
    join(column)
    acquisition.push(column.name)
  }
  const bends: Bend[] = []
  for (const column of columns.filter(({ levels }) => !levels)) {
    const own = bendOf(column)
    if (pOf(bentColumn(column, own)) >= bendP) continue
    join(bentColumn(column, own))
    bends.push(own)
  }
  return { columns, acquisition, bends }
}
