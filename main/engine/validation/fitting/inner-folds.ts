import { takeOutcome } from '../../learning/dataset'
import type { Random } from '../../statistics/random'
import { involvesChoice } from './combination'
import { accuracyOf, discriminationOf } from '../scoring/discrimination'
import { fitterOf, heldOutOf, predictFit, trainingOf } from './fitting'
import { pairedFolds } from '../splitting/folds'
import type { Plan } from '../plan'
import type { Block } from '../splitting/samples'
import { leavingNewSites } from './variants'

export function scoreOf({ samples, settings }: Plan, blocks: readonly Block[]): number {
  const score =
    settings.inner.metric === 'accuracy'
      ? accuracyOf(samples.outcome, blocks)
      : discriminationOf(samples.outcome, blocks)()
  return Number.isNaN(score) ? 0 : score
}

/**
 * Cross-validates every variant of every candidate within the training rows. Where there is
 * nothing to choose, nothing is fitted and the score is 0.
 */
export function innerScores(plan: Plan, rows: Int32Array, random: Random): number[][] {
  const { data, settings, arms, candidates } = plan
  const choosing = involvesChoice(settings, arms.length)
  const contested = candidates.filter(({ variants }) => choosing || variants.length > 1)
  const blocks = new Map(
    contested.map((candidate) => [candidate, candidate.variants.map((): Block[] => [])]),
  )
  const own = {
    patients: Array.from(rows, (row) => data.dataset.patients[row]),
    outcome: takeOutcome(data.dataset.outcome, rows),
  }
  // Survival probabilities play no part in a choice.
  const ranking = { ...plan, settings: { ...settings, horizonsDays: [] } }
  pairedFolds(own, settings.inner.folds, random.fork('folds')).forEach((fold, number) => {
    if (fold.training.length === 0) return
    const [training, tested] = [fold.training, fold.heldOut].map((places) =>
      places.map((place) => rows[place]),
    )
    for (const arm of new Set(contested.map((candidate) => candidate.arm))) {
      const fit = fitterOf(trainingOf(plan, arm.columns, training), random.fork(number))
      const heldOut = heldOutOf(plan, arm.columns, tested)
      for (const [candidate, byVariant] of blocks) {
        if (candidate.arm !== arm) continue
        candidate.variants.forEach(({ pipeline }, variant) => {
          byVariant[variant].push({
            samples: heldOut.samples,
            predictions: predictFit(ranking, fit(leavingNewSites(pipeline)), heldOut),
          })
        })
      }
    }
  })
  return candidates.map(
    (candidate) => blocks.get(candidate)?.map((folds) => scoreOf(plan, folds)) ?? [0],
  )
}
