import type { Column } from '../../learning/dataset'
import { argMax } from '../../statistics/descriptive'
import type { Random } from '../../statistics/random'
import { overallMembers } from '../fitting/combination'
import { voteBySample } from '../fitting/final-model'
import { type Fit, fitterOf, heldOutOf, predictFit, trainingOf } from '../fitting/fitting'
import type { Plan } from '../plan'
import type { Fold } from '../splitting/folds'
import type { Block, Prediction } from '../splitting/samples'
import { fitBaseline } from './baselines'
import { canMemorisePatients, hasRepeatedRows, predictBySum } from './summed-scores'
import { referenceTerms } from './terms'

/** What one fold adds to the comparison with the reference model. */
export interface ReferenceFold {
  /** Null where the reference has no variable, and so is chance. */
  readonly alone: readonly Prediction[] | null
  /** Null where the fold's own model has the reference's variables already. */
  readonly withFeatures: readonly Prediction[] | null
  /** Whether `withFeatures` came from `predictBySum`, and not from fitting the model again. */
  readonly isSummed?: boolean
  readonly acquisition: readonly string[]
}

/** By candidate, then by variant. */
type InnerScores = readonly (readonly number[])[]

const membersOf = ({ settings }: Plan, inner: InnerScores): number[] =>
  overallMembers(
    settings,
    inner.map((scores) => scores[argMax(scores)]),
  )

/** The comparison does not need survival probabilities, so skip them. */
const forRanking = (plan: Plan): Plan => ({
  ...plan,
  settings: { ...plan.settings, horizonsDays: [] },
})

/**
 * Whether the models that the fold chose already have every variable of the reference as a
 * protected covariate.
 */
function hasAll(
  { candidates }: Plan,
  members: readonly number[],
  reference: readonly Column[],
): boolean {
  return members.every((member) => {
    const { arm, model } = candidates[member]
    const isKept = ({ name }: Column): boolean =>
      model.covariates === 'protected' &&
      arm.columns.some((column) => column.name === name && column.role === 'covariate')
    return reference.every(isKept)
  })
}

/** Fits each chosen model, with the columns of `reference` added as protected covariates. */
function fitMembers(
  plan: Plan,
  fold: Fold,
  inner: InnerScores,
  reference: readonly Column[],
  random: Random,
): { fit: Fit; columns: readonly Column[] }[] {
  const names = new Set(reference.map(({ name }) => name))
  return membersOf(plan, inner).map((member) => {
    const { arm, variants } = plan.candidates[member]
    const { pipeline } = variants[argMax(inner[member])]
    const columns = [...reference, ...arm.columns.filter(({ name }) => !names.has(name))]
    const fit = fitterOf(
      trainingOf(plan, columns, fold.training),
      random,
    )(reference.length > 0 ? { ...pipeline, covariates: 'protected' } : pipeline)
    return { fit, columns }
  })
}

/**
 * The held-out predictions of the reference plus the features. `ownFits` are the fold's chosen
 * models as the study defines them, if they have been fitted already.
 */
export function predictWithReference(
  plan: Plan,
  fold: Fold,
  inner: InnerScores,
  reference: readonly Column[],
  random: Random,
  ownFits?: readonly Fit[],
): Block & { readonly isSummed: boolean } {
  const { samples } = heldOutOf(plan, [], fold.heldOut)
  const added = hasAll(plan, membersOf(plan, inner), reference) ? [] : reference
  if (added.length > 0 && hasRepeatedRows(plan)) {
    const fits = ownFits ?? fitMembers(plan, fold, inner, [], random).map(({ fit }) => fit)
    if (fits.some(canMemorisePatients)) {
      const predictions = predictBySum(plan, fold, fits, reference, random)
      return { samples, predictions, isSummed: true }
    }
  }
  const voters = fitMembers(plan, fold, inner, added, random).map(({ fit, columns }) =>
    predictFit(forRanking(plan), fit, heldOutOf(plan, columns, fold.heldOut)),
  )
  const predictions = voteBySample(voters, plan.settings.combine.vote, plan.samples.outcome.kind)
  return { samples, predictions, isSummed: false }
}

export function runReference(
  plan: Plan,
  fold: Fold,
  inner: InnerScores,
  ownFits: readonly Fit[],
  random: Random,
): ReferenceFold {
  const { columns, acquisition } = referenceTerms(plan, fold.training)
  if (columns.length === 0) return { alone: null, withFeatures: null, acquisition }
  const fit = fitBaseline(plan, columns, fold.training, random)
  const alone = predictFit(forRanking(plan), fit, heldOutOf(plan, columns, fold.heldOut))
  if (hasAll(plan, membersOf(plan, inner), columns))
    return { alone, withFeatures: null, acquisition }
  const { predictions, isSummed } = predictWithReference(
    plan,
    fold,
    inner,
    columns,
    random,
    ownFits,
  )
  return { alone, withFeatures: predictions, isSummed, acquisition }
}
