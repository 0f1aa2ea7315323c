import type { ClassOutcome } from '../../learning/dataset'
import { mean, placesOf, sum } from '../../statistics/descriptive'
import { aucInterval, type Interval } from '../../statistics/intervals'
import { concordanceNullVariance } from '../../survival/concordance'
import { type Survival, takeSurvival } from '../../survival/survival'
import { type Draws, meanDraws, type Resampling } from '../inference/resampling'
import { type Block, countPatients } from '../splitting/samples'
import { aucOf, discriminationOf, membersOf, pairsIn, scoredClasses } from './discrimination'
import type { Estimate } from './scores'

/** An AUC or a C-index with its interval. Its value is NaN where no pair can be ranked. */
export interface Ranked {
  readonly estimate: Estimate
  /** Its value in each resample. */
  readonly draws: Float64Array
  /** For a macro AUC: each class against the rest. */
  readonly byClass?: readonly Estimate[]
}

/**
 * The narrowest interval that an AUC may have: Hanley and McNeil's score interval. If small folds
 * leave few pairs, it is widened to Wilson's interval for that many pairs. A constant model scores
 * exactly 0.5, and needs no minimum.
 */
export function narrowestAucInterval(
  { value, draws }: Draws,
  resampling: Resampling,
  positives: number,
  negatives: number,
  pairs = positives * negatives,
): Interval | undefined {
  const constant = value === 0.5 && draws.every((draw) => draw === 0.5 || Number.isNaN(draw))
  if (constant) return undefined
  const byPatients = aucInterval(value, positives, negatives, resampling.inflation)
  if (pairs >= positives * negatives) return byPatients
  const { low, high } = resampling.shareInterval(value, pairs)
  return { low: Math.min(low, byPatients.low), high: Math.max(high, byPatients.high) }
}

/** The interval of the mean of some estimates, taking their errors as independent. */
export function intervalOfMean(parts: readonly Estimate[]): Interval {
  const value = mean(parts.map((part) => part.value))
  const margin = (side: keyof Interval): number =>
    Math.hypot(...parts.map((part) => part[side] - part.value)) / parts.length
  return { low: Math.max(0, value - margin('low')), high: Math.min(1, value + margin('high')) }
}

const samplesIn = (blocks: readonly Block[]): Set<number> =>
  new Set(blocks.flatMap(({ samples }) => samples))

/** One class against the rest. */
function classAuc(
  outcome: ClassOutcome,
  label: number,
  blocks: readonly Block[],
  resampling: Resampling,
): Ranked {
  const positive = membersOf(outcome, label)
  const pairsOf = ({ samples }: Block): number => {
    const own = sum(samples.map((sample) => positive[sample]))
    return own * (samples.length - own)
  }
  const paired = blocks.filter((block) => pairsOf(block) > 0)
  const ranked = samplesIn(paired)
  const [positives, negatives] = [1, 0].map((side) =>
    countPatients(resampling.samples, (i) => ranked.has(i) && positive[i] === side),
  )
  const auc = resampling.draw(aucOf(paired, label, positive))
  const floor = narrowestAucInterval(
    auc,
    resampling,
    positives,
    negatives,
    sum(paired.map(pairsOf)),
  )
  return { estimate: resampling.estimate(auc, floor), draws: auc.draws }
}

function meanAuc(outcome: ClassOutcome, blocks: readonly Block[], resampling: Resampling): Ranked {
  const all = scoredClasses(outcome).map((label) => classAuc(outcome, label, blocks, resampling))
  const aucs = all.filter(({ estimate }) => Number.isFinite(estimate.value))
  const byClass = all.length > 1 ? all.map(({ estimate }) => estimate) : undefined
  if (aucs.length <= 1) return { ...(aucs.at(0) ?? all[0]), byClass }
  const estimates = aucs.map(({ estimate }) => estimate)
  const value = mean(estimates.map((own) => own.value))
  const draws = meanDraws(aucs)
  return {
    estimate: resampling.estimate({ value, draws }, intervalOfMean(estimates)),
    draws,
    byClass,
  }
}

/**
 * With few events, the bootstrap interval of a C-index is too narrow, so its minimum width comes
 * from the number of events.
 */
function concordance(survival: Survival, blocks: readonly Block[], resampling: Resampling): Ranked {
  const pairs = blocks.map((block) => pairsIn(resampling.samples.outcome, block)[0].pairs)
  const paired = blocks.filter((_, n) => pairs[n] > 0)
  const ranked = [...samplesIn(paired)].sort((a, b) => a - b)
  const byPatient = placesOf(ranked.map((sample) => resampling.samples.patients[sample]))
  const cases = [...byPatient.values()].map(([first]) => ranked[first])
  // For noise, the AUC of two classes of n patients has a variance of (2n + 1) / 12n². Find the n
  // that gives this C-index's variance.
  const scaled = 12 * concordanceNullVariance(takeSurvival(survival, cases))
  const size = (1 + Math.sqrt(1 + scaled)) / scaled || 1
  const index = resampling.draw(discriminationOf(resampling.samples.outcome, paired))
  const floor = narrowestAucInterval(index, resampling, size, size, sum(pairs))
  return { estimate: resampling.estimate(index, floor), draws: index.draws }
}

/** The AUC, macro one-versus-rest over the classes that have pairs, or Harrell's C. */
export function rankingOf(blocks: readonly Block[], resampling: Resampling): Ranked {
  const { outcome } = resampling.samples
  return outcome.kind === 'classes'
    ? meanAuc(outcome, blocks, resampling)
    : concordance(outcome, blocks, resampling)
}
