import { sum } from '../../statistics/descriptive'
import type { BlendModel } from '../models/blend'
import { LEAF } from '../models/trees'
import { moments, range } from '../vectors'
import type { Members } from './members'
import type { Stack } from './stack'

/** The positions of the task's columns among the model's inputs, and each feature's spread. */
export interface Layout {
  readonly covariates: readonly number[]
  readonly features: readonly number[]
  readonly spreads: readonly number[]
}

/** Rounds to five figures, to keep the model file small. */
const short = (value: number): number => Number(value.toPrecision(5))

/**
 * Sums the weighted regressions into a single equation, so the model is one equation and one
 * forest.
 */
export function assemble(
  { reference, kept, regressions, forest, increments }: Members,
  { multipliers, shifts }: Stack,
  { covariates, features, spreads }: Layout,
): Pick<BlendModel, 'weights' | 'base' | 'rate' | 'trees' | 'importances'> {
  const keptInputs = kept.map((j) => features[j])
  const inputs = [...covariates, ...keptInputs]
  const blended = (start: number, ofMember: (member: number) => number): number =>
    regressions.reduce((total, _, m) => total + multipliers[m] * (ofMember(m) - start), start)
  const weights = reference.weights.map((own, k) => {
    const row = range(spreads.length).fill(0)
    inputs.forEach((input, j) => {
      row[input] = short(blended(own.at(j) ?? 0, (m) => regressions[m].weights[k][j]))
    })
    return row
  })
  const base = reference.intercepts.map(
    (intercept, k) => shifts[k] + blended(intercept, (m) => regressions[m].intercepts[k]),
  )

  const forestMultiplier = multipliers[regressions.length]
  const forestSpread = sum(increments[regressions.length].map((scores) => moments(scores).sd))
  const perGain = (forestMultiplier * forestSpread) / (sum(forest.gains) || 1)
  const importances = spreads.map(
    (sd, input) => sd * sum(weights.map((row) => Math.abs(row[input]))),
  )
  keptInputs.forEach((input, j) => (importances[input] += perGain * forest.gains[j]))
  return {
    weights,
    base,
    rate: Math.max(forestMultiplier / forest.trees.length, Number.EPSILON),
    trees: forest.trees.map((tree) => ({
      ...tree,
      feature: tree.feature.map((j) => (j === LEAF ? LEAF : keptInputs[j])),
    })),
    importances: importances.map((value) => value && short(value)),
  }
}
