import { takeOutcome } from '../../learning/dataset'
import { argMax } from '../../statistics/descriptive'
import type { Random } from '../../statistics/random'
import { involvesChoice } from './combination'
import { accuracyOf, discriminationOf } from '../scoring/discrimination'
import { fitterOf, foldOfArms, predictFit } from './fitting'
import { pairedFolds } from '../splitting/folds'
import type { Candidate, Plan } from '../plan'
import { type Block, pool } from '../splitting/samples'
import { withNewSitesUnadjusted } from './variants'

export function scoreOf({ samples, settings }: Plan, blocks: readonly Block[]): number {
  const score =
    settings.inner.metric === 'accuracy'
      ? accuracyOf(samples.outcome, blocks)
      : discriminationOf(samples.outcome, blocks).value()
  return Number.isNaN(score) ? 0 : score
}

/** For each of `contested` and each of its variants, the predictions of every inner fold. */
function innerPredictions(
  plan: Plan,
  contested: readonly Candidate[],
  rows: Int32Array,
  random: Random,
): Map<Candidate, Block[][]> {
  const { data, settings } = plan
  const blocks = new Map(
    contested.map((candidate) => [candidate, candidate.variants.map((): Block[] => [])]),
  )
  const arms = [...new Set(contested.map(({ arm }) => arm))]
  const own = {
    patients: Array.from(rows, (row) => data.dataset.patients[row]),
    outcome: takeOutcome(data.dataset.outcome, rows),
  }
  // Choosing a model does not need survival probabilities, so skip them.
  const ranking = { ...plan, settings: { ...settings, horizonsDays: [] } }
  pairedFolds(own, settings.inner.folds, random.fork('folds')).forEach((fold, number) => {
    if (fold.training.length === 0) return
    const [training, tested] = [fold.training, fold.heldOut].map((places) =>
      places.map((place) => rows[place]),
    )
    const { trainings, heldOut } = foldOfArms(plan, arms, { training, heldOut: tested })
    for (const [a, arm] of arms.entries()) {
      const fit = fitterOf(trainings[a], random.fork(number))
      for (const [candidate, byVariant] of blocks) {
        if (candidate.arm !== arm) continue
        candidate.variants.forEach(({ pipeline }, variant) => {
          byVariant[variant].push({
            samples: heldOut.samples,
            predictions: predictFit(ranking, fit(withNewSitesUnadjusted(pipeline)), heldOut),
          })
        })
      }
    }
  })
  return blocks
}

interface InnerValidation {
  /** By candidate, then by variant. */
  readonly scores: number[][]
  /** By candidate, where asked for: its best variant's predictions of the training samples. */
  readonly predictions: Block[]
}

/**
 * Cross-validates every variant of every candidate within the training rows. Where there is
 * nothing to choose the score is 0, and nothing is fitted unless the predictions are asked for.
 */
export function validateWithin(
  plan: Plan,
  rows: Int32Array,
  random: Random,
  withPredictions = false,
): InnerValidation {
  const { settings, arms, candidates } = plan
  const choosing = involvesChoice(settings, arms.length)
  const contested = candidates.filter(({ variants }) => choosing || variants.length > 1)
  const blocks = innerPredictions(plan, withPredictions ? candidates : contested, rows, random)
  const byCandidate = candidates.map((candidate) => blocks.get(candidate) ?? [])
  const scores = candidates.map((candidate, c) =>
    contested.includes(candidate) ? byCandidate[c].map((folds) => scoreOf(plan, folds)) : [0],
  )
  return {
    scores,
    predictions: withPredictions ? byCandidate.map((own, c) => pool(own[argMax(scores[c])])) : [],
  }
}
