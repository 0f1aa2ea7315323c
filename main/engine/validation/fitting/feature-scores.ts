import type { Column, Predictors } from '../../learning/dataset'
import { followUpDays } from '../../learning/predict'
import { moments, transpose } from '../../learning/vectors'
import { evenlySpaced, mean } from '../../statistics/descriptive'
import type { Plan } from '../plan'
import { clinicalVariables } from '../reference/variables'
import { logOddsOf } from '../scoring/calibration'
import type { Prediction } from '../splitting/samples'
import type { Fold } from '../splitting/folds'
import { type FinalModel, predictModel } from './final-model'
import { columnsReadBy, heldOutOf } from './fitting'

// A model's score already includes its covariates, so it cannot be adjusted for them directly. The
// feature score is what the model predicts when every patient is given the same clinical values.

/** A tree's leaf can have a hazard of 0. These limits keep the logarithm finite. */
const [leastHazard, mostHazard] = [1e-4, 700]
/**
 * This many training samples are enough to estimate the mean and standard deviation of the scores.
 */
const mostTrainingSamples = 60

/** Each column's median. For a category, that is the level with the median code. */
export function typicalValues(columns: readonly Column[]): Map<string, number> {
  return new Map(
    columns.map(({ name, values }) => {
      const sorted = values.filter(Number.isFinite).sort()
      return [name, sorted[sorted.length >> 1] ?? NaN]
    }),
  )
}

/**
 * The days whose cumulative hazards make a survival score. With proportional hazards, any day after
 * the first event gives the same score. A forest's curves are noise in the long tail of the
 * follow-up, so it is scored at the horizons.
 */
function scoredDays({ members, horizonsDays }: FinalModel): number[] {
  const hasTrees = members.some(({ pipeline }) => pipeline.model.kind === 'trees')
  return hasTrees && horizonsDays.length > 0
    ? horizonsDays
    : [followUpDays(members[0].pipeline) / 2]
}

function logHazardOf([, ...survivals]: Prediction): number {
  const hazard = mean(survivals.map((survival) => Math.min(-Math.log(survival), mostHazard)))
  return Math.log(Math.max(hazard, leastHazard))
}

/**
 * By scored class, then by sample: the log odds or, for survival, the log cumulative hazard. The
 * columns in `clinical` are set to its values.
 */
export function featureScores(
  model: FinalModel,
  predictors: Predictors,
  samples: readonly (readonly number[])[],
  clinical: ReadonlyMap<string, number>,
): Float64Array[] {
  const columns = predictors.columns.map((column) => {
    const value = clinical.get(column.name)
    return value === undefined ? column : { ...column, values: column.values.map(() => value) }
  })
  const { pipeline } = model.members[0]
  const { predictions } = predictModel(
    { ...model, horizonsDays: scoredDays(model) },
    { ...predictors, columns },
    samples,
  )
  const scores = predictions.map((own) =>
    pipeline.outcome.kind === 'survival'
      ? [logHazardOf(own)]
      : own.slice(own.length === 2 ? 1 : 0).map(logOddsOf),
  )
  return transpose(scores, scores[0].length)
}

/** Gives the feature scores of any rows, at the typical clinical values of a fold's training rows. */
export function featureScorer(
  plan: Plan,
  model: FinalModel,
  fold: Fold,
): (rows: Int32Array) => Float64Array[] {
  const columns = columnsReadBy(plan, model)
  const known = clinicalVariables(plan.data).filter(({ name }) =>
    columns.some((own) => own.name === name),
  )
  const clinical = typicalValues(heldOutOf(plan, known, fold.training).predictors.columns)
  return (rows) => {
    const given = heldOutOf(plan, columns, rows)
    return featureScores(model, given.predictors, given.rows, clinical)
  }
}

/** Less than this is rounding error: the model's features do not move its score. */
export const leastSpread = 1e-9

/**
 * By scored class, then by held-out sample: the feature score in standard deviations of the fold's
 * training samples, which puts all folds on one scale. Null where the features do not move it.
 */
export function heldOutFeatureScores(
  plan: Plan,
  model: FinalModel,
  fold: Fold,
): (number[] | null)[] {
  const { samples } = plan
  const scoresOf = featureScorer(plan, model, fold)
  const trained = [...new Set(fold.training.map((row) => samples.ofRow[row]))]
  const some = evenlySpaced(trained, mostTrainingSamples).flatMap((sample) => samples.rows[sample])
  const scales = scoresOf(Int32Array.from(some)).map(moments)
  return scoresOf(fold.heldOut).map((scores, k) => {
    const { mean: centre, sd } = scales[k]
    return sd > leastSpread ? Array.from(scores, (score) => (score - centre) / sd) : null
  })
}
