import { argMax, mean } from '../../statistics/descriptive'
import { armMembers, overallMembers } from '../fitting/combination'
import { compare, compareAccuracy, gainOver } from '../inference/comparison'
import { accuracyOf, discriminationOf, finiteOrNull } from '../scoring/discrimination'
import { blocksOf, evaluate, type Evaluated, type Layout } from '../scoring/evaluation'
import { vote } from '../fitting/final-model'
import { thresholdOf } from '../fitting/threshold'
import { inflationOfMeanPredictions, resamplingOf } from '../inference/inflation'
import { isPooled, type Plan } from '../plan'
import { type Baseline, baselinesOf } from '../reference/baselines'
import { siteScoresOf } from '../scoring/groups'
import type { Sweep, Validation } from '../results'
import { predictedGroups } from '../scoring/risk-groups'
import { bestScores, blockOf, type FoldResult, overallBlock } from '../fitting/run-fold'
import { type Block, withThreshold } from '../splitting/samples'
import { describeScheme } from '../splitting/schemes'
import type { Comparison } from '../scoring/scores'
import { sharedFeaturesOf, stabilityOf } from '../scoring/stability'
import type { Finished } from '../units'

function sweepsOf(plan: Plan, c: number, folds: readonly FoldResult[], layout: Layout): Sweep[] {
  const { model, variants } = plan.candidates[c]
  const { outcome } = plan.samples
  const thresholds = folds.map(({ candidates }) => thresholdOf(plan, [candidates[c]]))
  return model.tune.map(({ entry, parameter, values }, tuned) => ({
    entry,
    parameter,
    points: values.map((value) => {
      const has = (variant: number): boolean => variants[variant].values[tuned] === value
      const blocks = folds.map(({ samples, candidates }, n) => {
        const { inner, predictions } = candidates[c]
        const best = argMax(inner.map((score, v) => (has(v) ? score : -1)))
        return withThreshold({ samples, predictions: predictions[best] }, thresholds[n])
      })
      return {
        value,
        discrimination: finiteOrNull(discriminationOf(outcome, blocksOf(blocks, layout)).value()),
        accuracy: finiteOrNull(accuracyOf(outcome, blocks)),
        chosen: mean(folds.map(({ candidates }) => Number(has(argMax(candidates[c].inner))))),
      }
    }),
  }))
}

function baselineBlocks(
  plan: Plan,
  { columns }: Baseline,
  place: number,
  folds: readonly FoldResult[],
): Block[] {
  const blocks = folds.map(({ samples, baselines }) =>
    withThreshold(
      { samples, predictions: baselines[place].predictions },
      baselines[place].threshold,
    ),
  )
  if (columns.length > 0) return blocks
  // A fold that holds out more of a class trains on less of it, so the training shares would score
  // below chance. Give everyone the same prediction instead.
  const same = vote(
    blocks.map(({ predictions }) => predictions[0]),
    'mean',
    plan.samples.outcome.kind,
  )
  return blocks.map(({ samples }) => ({ samples, predictions: samples.map(() => same) }))
}

function pairsOf<Item>(items: readonly Item[]): [Item, Item][] {
  return items.flatMap((first, i) =>
    items.slice(i + 1).map((second): [Item, Item] => [first, second]),
  )
}

export function summariseScheme(
  plan: Plan,
  scheme: number,
  units: readonly Finished<'fold'>[],
): Validation {
  const { settings, samples, arms } = plan
  const choice = settings.validation[scheme]
  const folds = units.map(({ output }) => output)
  const layout = {
    repeats: units.map(({ repeat }) => repeat),
    pooled: isPooled(plan, scheme),
  }
  const resampling = resamplingOf(plan, folds)
  const scored = (name: string, blocks: readonly Block[]): Evaluated =>
    evaluate(name, blocks, layout, resampling, settings.horizonsDays)
  const renamed = (name: string, same: Evaluated): Evaluated => ({
    ...same,
    evaluation: { ...same.evaluation, name },
  })
  const names = (first: Evaluated, second: Evaluated): Pick<Comparison, 'first' | 'second'> => ({
    first: first.evaluation.name,
    second: second.evaluation.name,
  })

  const modelCount = settings.models.length
  const candidates = plan.candidates.map(({ arm, model }, c) => {
    const name =
      arms.length === 1 ? model.name : modelCount === 1 ? arm.name : `${arm.name}, ${model.name}`
    return scored(
      name,
      folds.map((fold) => blockOf(plan, fold, [c])),
    )
  })
  const byArm = arms.map(({ name }, a) =>
    modelCount === 1
      ? renamed(name, candidates[a])
      : scored(
          name,
          folds.map((fold) =>
            blockOf(plan, fold, armMembers(settings, bestScores(fold.candidates), a)),
          ),
        ),
  )
  const overall =
    arms.length === 1
      ? renamed('overall', byArm[0])
      : scored(
          'overall',
          folds.map((fold) => overallBlock(plan, fold)),
        )

  const comparedSets = [
    byArm,
    ...(modelCount > 1
      ? settings.models.map((_, m) => candidates.filter((_, c) => c % modelCount === m))
      : []),
    ...arms.map((_, a) => candidates.slice(a * modelCount, (a + 1) * modelCount)),
  ]
  const members = folds.map((fold) => overallMembers(settings, bestScores(fold.candidates)))
  const stabilities = plan.candidates.map(({ arm }, c) =>
    stabilityOf(
      folds.map((fold) => fold.candidates[c].selected),
      arm.stems.size,
    ),
  )
  const heldOutIn = samples.ids.map((): number[] => [])
  for (const { fold, output } of units)
    for (const sample of output.samples) heldOutIn[sample].push(fold + 1)
  const { sites } = plan.data.dataset
  const foldsPerRepeat = units.filter(({ repeat }) => repeat === 0).length

  return {
    scheme: choice.use,
    description: describeScheme({ ...choice, folds: foldsPerRepeat }),
    folds: folds.length,
    varianceInflation: resampling.inflation,
    heldOutIn,
    overall: overall.evaluation,
    arms: byArm.map(({ evaluation }) => evaluation),
    candidates: plan.candidates.map(({ arm, model }, c) => ({
      ...candidates[c].evaluation,
      arm: arm.name,
      model: model.name,
      chosen: mean(members.map((own) => Number(own.includes(c)))),
      sweeps: sweepsOf(plan, c, folds, layout),
      stability: stabilities[c],
    })),
    baselines: baselinesOf(plan.data).map((own, place) => {
      const baseline = scored(own.name, baselineBlocks(plan, own, place, folds))
      const gain = gainOver(overall.ranked, baseline.ranked, resampling.inflation)
      return {
        ...baseline.evaluation,
        gain: { ...names(overall, baseline), ...gain, mcNemar: null },
      }
    }),
    comparisons: comparedSets.flatMap(pairsOf).map(([first, second]) => ({
      ...names(first, second),
      ...compare(first.ranked, second.ranked),
      mcNemar: compareAccuracy(
        samples,
        first.evaluation.outOfFold,
        second.evaluation.outOfFold,
        inflationOfMeanPredictions(folds),
      ),
    })),
    sharedFeatures: sharedFeaturesOf(plan.candidates, stabilities),
    riskGroups: predictedGroups(
      plan,
      overall.evaluation.outOfFold,
      inflationOfMeanPredictions(folds),
    ),
    ...(sites && {
      sites: siteScoresOf(
        overall.blocks,
        samples.rows.map(([row]) => sites[row]),
        resampling,
        settings.horizonsDays,
      ),
    }),
  }
}
