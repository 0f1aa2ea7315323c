import * as z from 'zod'
import { mean } from '../../statistics/descriptive'
import type { SurvivalOutcome } from '../dataset'
import { hasShape, limits, list, numbers } from '../stored'
import { type Training, valuesOf } from '../training'
import { addScaled, range } from '../vectors'
import { baseline, baselineOf } from './hazard'
import type { ModelKind } from './kind'
import { link } from './link'

export const linearSchema = z.strictObject({
  kind: z.literal('linear'),
  link,
  intercepts: numbers,
  /** By output, then by input. */
  weights: list(numbers, limits.classes ** 2),
  /** Of an unpenalised Cox model's weights. */
  standardErrors: numbers.optional(),
  baseline: baseline.optional(),
})
export type LinearModel = z.infer<typeof linearSchema>

export function linearScores(
  { intercepts, weights }: Pick<LinearModel, 'intercepts' | 'weights'>,
  columns: readonly Float64Array[],
  rowCount: number,
): Float64Array[] {
  return intercepts.map((intercept, output) => {
    const scores = new Float64Array(rowCount).fill(intercept)
    weights[output].forEach((weight, j) => {
      if (weight !== 0) addScaled(scores, weight, columns[j])
    })
    return scores
  })
}

export const linear: ModelKind<LinearModel> = {
  scores: linearScores,
  fits: ({ link, intercepts, weights, standardErrors, baseline }, inputs, outputs) =>
    link !== 'probability' &&
    intercepts.length === outputs &&
    hasShape(weights, outputs, inputs) &&
    (standardErrors?.length ?? inputs) === inputs &&
    (link === 'risk') === (baseline !== undefined),
  compact(model, inputs) {
    const used = range(inputs).filter((j) => model.weights.some((row) => row[j] !== 0))
    const take = (row: number[]): number[] => used.map((j) => row[j])
    const errors = model.standardErrors && { standardErrors: take(model.standardErrors) }
    return { used, model: { ...model, weights: model.weights.map(take), ...errors } }
  },
}

/** The proportional-hazards model with these log hazard ratios. The mean training risk is 0. */
export function proportionalHazards(
  training: Training<SurvivalOutcome>,
  logRatios: number[],
): LinearModel {
  const { outcome, weights, rowCount } = training
  const [risks] = linearScores(
    { intercepts: [0], weights: [logRatios] },
    valuesOf(training),
    rowCount,
  )
  const centre = mean(risks)
  // A monotone likelihood can spread the risks beyond the range of the exponential.
  const furthest = risks.reduce((most, risk) => Math.max(most, Math.abs(risk - centre)), 0)
  const shrink = Math.min(1, 300 / furthest)
  const centred = risks.map((risk) => shrink * (risk - centre))
  return {
    kind: 'linear',
    link: 'risk',
    intercepts: [0 - shrink * centre],
    weights: [logRatios.map((ratio) => shrink * ratio)],
    baseline: baselineOf(centred, outcome, weights),
  }
}

/** The logistic or Cox model with these coefficients. */
export function regressionModel(
  training: Training,
  { intercepts, weights }: Pick<LinearModel, 'intercepts' | 'weights'>,
): LinearModel {
  const { outcome, columns } = training
  if (outcome.kind === 'survival') return proportionalHazards({ ...training, outcome }, weights[0])
  if (weights.length === 1) return { kind: 'linear', link: 'pairwise', weights, intercepts }
  // Softmax scores are free to shift together. Centring the unpenalised terms makes them unique.
  const centred = (terms: number[]): number[] => terms.map((term) => term - mean(terms))
  columns.forEach(({ role }, j) => {
    if (role === 'covariate')
      centred(weights.map((row) => row[j])).forEach((weight, k) => (weights[k][j] = weight))
  })
  return { kind: 'linear', link: 'softmax', weights, intercepts: centred(intercepts) }
}
