import { correlation, mean, placesOf, sum } from '../../statistics/descriptive'
import { z95 } from '../../statistics/normal'
import { pOfInterval } from '../../statistics/intervals'
import type { OutOfFold } from '../results'
import { heldOutClass } from '../scoring/predicted-class'
import type { Ranked } from '../scoring/ranking'
import type { Comparison, Difference } from '../scoring/scores'
import type { Samples } from '../splitting/samples'

function differenceWithin(value: number, below: number, above: number): Difference {
  const { low, high } = { low: value - below, high: value + above }
  return {
    difference: { value, low: Math.max(low, -1), high: Math.min(high, 1) },
    p: pOfInterval({ value, low, high }),
  }
}

/**
 * The difference between two AUCs or C-indices, from the same resamples. Its interval combines
 * their own intervals with their correlation (Zou and Donner's MOVER method), so it keeps their
 * widening for small samples and overlapping folds.
 */
export function compare(first: Ranked, second: Ranked): Difference {
  const [a, b] = [first.estimate, second.estimate]
  const isKnown = (_: number, i: number): boolean =>
    Number.isFinite(first.draws[i] + second.draws[i])
  const r = correlation(first.draws.filter(isKnown), second.draws.filter(isKnown))
  const margin = (x: number, y: number): number =>
    Math.sqrt(Math.max(x ** 2 + y ** 2 - 2 * r * x * y, 0))
  return differenceWithin(
    a.value - b.value,
    margin(a.value - a.low, b.high - b.value),
    margin(a.high - a.value, b.value - b.low),
  )
}

/**
 * A model's score minus a baseline's. Overlapping folds add variance only as far as a model is
 * fitted to noise, and a small regression that clearly predicts is not. The lower limit therefore
 * keeps only a part of `inflation`. That part is the square of the baseline's margin of error
 * divided by its distance from 0.5. The upper limit keeps all of it, because the largest errors of
 * cross-validation are scores of noise that are too low.
 */
export function gainOver(model: Ranked, baseline: Ranked, inflation: number): Difference {
  const { value, low, high } = compare(model, baseline).difference
  const own = baseline.estimate
  const noise = own.low > 0.5 ? ((own.value - own.low) / (own.value - 0.5)) ** 2 : 1
  const kept = (1 + (inflation - 1) * noise) / inflation
  return differenceWithin(value, Math.sqrt(kept) * (value - low), high - value)
}

/**
 * McNemar's test of two accuracies, with its variance multiplied by `inflation`. Each patient counts
 * once, however many samples it has, as in Durkalski's form of the test.
 */
export function compareAccuracy(
  { outcome, patients }: Samples,
  first: Pick<OutOfFold, 'scores' | 'predicted'>,
  second: Pick<OutOfFold, 'scores' | 'predicted'>,
  inflation: number,
): Comparison['mcNemar'] {
  if (outcome.kind === 'survival') return null
  const tested = patients.flatMap((patient, i) => {
    if (!first.scores[i] || !second.scores[i]) return []
    const [a, b] = [first, second].map((own) => Number(heldOutClass(own, i) === outcome.labels[i]))
    return { patient, lead: a - b }
  })
  const leads = [...placesOf(tested.map(({ patient }) => patient)).values()].map((own) =>
    mean(own.map((i) => tested[i].lead)),
  )
  // Two models that never disagreed here may do so in other patients, so count at least one
  // disagreement.
  const squares = Math.max(1, sum(leads.map((lead) => lead ** 2)))
  const margin = (z95 * Math.sqrt(inflation * squares)) / leads.length
  return {
    onlyFirst: tested.filter(({ lead }) => lead > 0).length,
    onlySecond: tested.filter(({ lead }) => lead < 0).length,
    ...differenceWithin(mean(leads), margin, margin),
  }
}
