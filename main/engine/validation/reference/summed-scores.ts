// All rows of a patient share one volume and one age. A forest that is given them can recognise each
// training patient by them, and then learns little from the features. Such a model is therefore not
// given the reference's variables. Its feature score is added to the reference's score instead.

import type { Column } from '../../learning/dataset'
import { transpose } from '../../learning/vectors'
import type { Random } from '../../statistics/random'
import { featureScorer, featureScores } from '../fitting/feature-scores'
import type { FinalModel } from '../fitting/final-model'
import { type Fit, heldOutOf, modelOf } from '../fitting/fitting'
import type { Plan } from '../plan'
import type { Fold } from '../splitting/folds'
import type { Prediction } from '../splitting/samples'
import { fitBaseline } from './baselines'

/** Whether the average patient has at least two rows. */
export function hasRepeatedRows({ data: { dataset } }: Plan): boolean {
  return dataset.rowCount >= 2 * new Set(dataset.patients).size
}

export function canMemorisePatients({ pipeline: { model } }: Fit): boolean {
  return ['trees', 'neighbours', 'kernel', 'network'].includes(model.kind)
}

/**
 * The reference's log odds or log hazard, plus the feature score of `fits`. The results are laid out
 * as predictions, but are not probabilities. They can only be ranked, within their own fold.
 */
export function predictBySum(
  plan: Plan,
  fold: Fold,
  fits: readonly Fit[],
  reference: readonly Column[],
  random: Random,
): Prediction[] {
  const { predictors, rows } = heldOutOf(plan, reference, fold.heldOut)
  // A majority vote gives shares of 0 or 1, whose log odds would swamp the other term of the sum.
  const averaging = (members: readonly Fit[]): FinalModel => ({
    ...modelOf(plan, members),
    memberVote: 'mean',
    rowVote: 'mean',
  })
  const baseline = averaging([fitBaseline(plan, reference, fold.training, random)])
  const known = featureScores(baseline, predictors, rows, new Map())
  const added = featureScorer(plan, averaging(fits), fold)(fold.heldOut)
  const sums = known.map((scores, k) => scores.map((score, sample) => score + added[k][sample]))
  const { outcome } = plan.samples
  const isBinary = outcome.kind === 'classes' && outcome.classes.length === 2
  return transpose(sums, rows.length).map((own) => (isBinary ? [-own[0], own[0]] : [...own]))
}
