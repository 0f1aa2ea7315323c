import type { Column } from '../../learning/dataset'
import { argMax } from '../../statistics/descriptive'
import type { Random } from '../../statistics/random'
import { overallMembers } from '../fitting/combination'
import { voteBySample } from '../fitting/final-model'
import { fitterOf, heldOutOf, predictFit, trainingOf } from '../fitting/fitting'
import type { Plan } from '../plan'
import type { Fold } from '../splitting/folds'
import type { Block, Prediction } from '../splitting/samples'
import { fitBaseline } from './baselines'
import { referenceTerms } from './terms'

/** What one fold adds to the comparison with the reference model. */
export interface ReferenceFold {
  /** Null where the reference has no variable, and so is chance. */
  readonly alone: readonly Prediction[] | null
  /** Null where the fold's own model has the reference's variables already. */
  readonly withFeatures: readonly Prediction[] | null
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

/** The model that the inner folds chose, fitted with the reference's columns as covariates that it must keep. */
export function predictWithReference(
  plan: Plan,
  fold: Fold,
  inner: InnerScores,
  reference: readonly Column[],
  random: Random,
): Block {
  const members = membersOf(plan, inner)
  const asItIs = hasAll(plan, members, reference)
  const names = new Set(reference.map(({ name }) => name))
  const voters = members.map((member) => {
    const { arm, variants } = plan.candidates[member]
    const { pipeline } = variants[argMax(inner[member])]
    const columns = asItIs
      ? arm.columns
      : [...reference, ...arm.columns.filter(({ name }) => !names.has(name))]
    const fit = fitterOf(
      trainingOf(plan, columns, fold.training),
      random,
    )(asItIs ? pipeline : { ...pipeline, covariates: 'protected' })
    return predictFit(forRanking(plan), fit, heldOutOf(plan, columns, fold.heldOut))
  })
  return {
    samples: heldOutOf(plan, [], fold.heldOut).samples,
    predictions: voteBySample(voters, plan.settings.combine.vote, plan.samples.outcome.kind),
  }
}

export function runReference(
  plan: Plan,
  fold: Fold,
  inner: InnerScores,
  random: Random,
): ReferenceFold {
  const { columns, acquisition } = referenceTerms(plan, fold.training)
  if (columns.length === 0) return { alone: null, withFeatures: null, acquisition }
  const fit = fitBaseline(plan, columns, fold.training, random)
  return {
    alone: predictFit(forRanking(plan), fit, heldOutOf(plan, columns, fold.heldOut)),
    withFeatures: hasAll(plan, membersOf(plan, inner), columns)
      ? null
      : predictWithReference(plan, fold, inner, columns, random).predictions,
    acquisition,
  }
}
