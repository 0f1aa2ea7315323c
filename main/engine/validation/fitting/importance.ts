import { importancesOf } from '../../learning/explain'
import type { FittedPipeline } from '../../learning/fitted'
import type { PairCount } from '../../statistics/pairs'
import type { Random } from '../../statistics/random'
import { discriminationFrom, pairsIn } from '../scoring/discrimination'
import { blocksOf } from '../scoring/evaluation'
import { type FinalModel, predictModel } from './final-model'
import { columnsReadBy, heldOutOf } from './fitting'
import type { Fold } from '../splitting/folds'
import { isPooled, type Plan } from '../plan'
import type { Results } from '../results'
import type { Block, Prediction } from '../splitting/samples'

/**
 * A fold's predictions after one column's values were replaced. `asPairCounts` reduces them to counts
 * of pairs.
 */
export interface Perturbed {
  readonly name: string
  readonly predictions?: readonly Prediction[]
  readonly pairs?: readonly PairCount[]
}

/**
 * Testing a column needs a new prediction, so only this many of a model's top features are tested.
 */
const mostRanked = 30
/** If a model does not rank its columns, all are tested, up to this many. */
const mostColumns = 300
const mostShown = 50

/** A pipeline's inputs, without the features that it ranks below its top ones. */
function leadingInputs(pipeline: FittedPipeline): string[] {
  const behind = new Set(
    importancesOf(pipeline)
      ?.filter(({ role }) => role === 'feature')
      .slice(mostRanked)
      .map(({ name }) => name),
  )
  return pipeline.inputs.map(({ name }) => name).filter((name) => !behind.has(name))
}

/**
 * Predicts the held-out rows with each column replaced in turn. The new values come from training
 * rows, so this also works with one held-out patient.
 */
export function perturb(
  plan: Plan,
  model: FinalModel,
  fold: Fold,
  random: Random,
  notes: Set<string>,
): Perturbed[] {
  const tried = new Set(model.members.flatMap(({ pipeline }) => leadingInputs(pipeline)))
  if (tried.size > mostColumns) {
    notes.add(
      `Permutation importance is not measured for a model of more than ${mostColumns} columns.`,
    )
    return []
  }
  const sources = columnsReadBy(plan, model)
  const { predictors, rows } = heldOutOf(plan, sources, fold.heldOut)
  const ranking = { ...model, horizonsDays: [] }
  return sources.flatMap((source, j) => {
    if (!tried.has(source.name)) return []
    const values = Float64Array.from(
      fold.heldOut,
      () => source.values[fold.training[random.integer(fold.training.length)]],
    )
    const columns = predictors.columns.with(j, { ...source, values })
    return {
      name: source.name,
      predictions: predictModel(ranking, { ...predictors, columns }, rows).predictions,
    }
  })
}

/**
 * Replaces the predictions by counts of pairs, since they would be larger than the dataset. Only a
 * pooled scheme needs the predictions.
 */
export function asPairCounts(
  plan: Plan,
  { samples, perturbed }: { samples: readonly number[]; perturbed: readonly Perturbed[] },
): readonly Perturbed[] {
  if (isPooled(plan, 0)) return perturbed
  return perturbed.map(({ name, predictions = [] }) => ({
    name,
    pairs: pairsIn(plan.samples.outcome, { samples, predictions }),
  }))
}

export function importanceOf(
  plan: Plan,
  folds: readonly { readonly block: Block; readonly perturbed: readonly Perturbed[] }[],
): Results['importance'] {
  const { outcome } = plan.samples
  const byName = folds.map(({ perturbed }) => new Map(perturbed.map((own) => [own.name, own])))
  const scoreWithout = (name?: string): number => {
    const changed = byName.map((own) => (name === undefined ? undefined : own.get(name)))
    const blocks = folds.map(({ block }, i) => ({
      ...block,
      predictions: changed[i]?.predictions ?? block.predictions,
    }))
    return discriminationFrom(
      blocksOf(blocks, { pooled: isPooled(plan, 0) }).map(
        (block, i) => changed[i]?.pairs ?? pairsIn(outcome, block),
      ),
    )
  }
  const whole = scoreWithout()
  return [...new Set(byName.flatMap((own) => [...own.keys()]))]
    .map((name) => ({ name, drop: whole - scoreWithout(name) }))
    .filter(({ drop }) => Number.isFinite(drop))
    .sort((a, b) => b.drop - a.drop)
    .slice(0, mostShown)
}
