import { type ClassOutcome, type Outcome } from '../../learning/dataset'
import { classPairs, type PairCount, type PairCounter } from '../../statistics/auc'
import { mean, type Numbers, sum } from '../../statistics/descriptive'
import { survivalPairs } from '../../survival/concordance'
import { takeSurvival } from '../../survival/survival'
import type { Block } from '../splitting/samples'
import { predictedClass } from './predicted-class'

/** A statistic of the samples, for any weights on them. NaN where it is undefined. */
export type Statistic = (weights?: Numbers) => number

type CounterOf = (block: Block) => PairCounter

/** Pairs are formed within each block and counted over all of them. */
function withinBlocks(blocks: readonly Block[], counterOf: CounterOf): Statistic {
  const counters = blocks.map(counterOf)
  return (weights) => {
    let concordant = 0
    let pairs = 0
    for (const count of counters) {
      const counted = count(weights)
      concordant += counted.concordant
      pairs += counted.pairs
    }
    return concordant / pairs
  }
}

function classCounter(column: number, positive: Numbers): CounterOf {
  return ({ samples, predictions }) =>
    classPairs(
      predictions.map((prediction) => prediction[column]),
      samples.map((sample) => positive[sample]),
      samples,
    )
}

export function aucOf(blocks: readonly Block[], column: number, positive: Numbers): Statistic {
  return withinBlocks(blocks, classCounter(column, positive))
}

export function membersOf({ labels }: ClassOutcome, label: number): Uint8Array {
  return Uint8Array.from(labels, (own) => Number(own === label))
}

/** The classes whose AUCs are averaged. With two, both have the same one. */
export function scoredClasses({ classes }: ClassOutcome): number[] {
  return classes.length === 2 ? [1] : classes.map((_, label) => label)
}

/** One for each scored class, or one for survival. */
function countersOf(outcome: Outcome): CounterOf[] {
  if (outcome.kind === 'classes')
    return scoredClasses(outcome).map((label) => classCounter(label, membersOf(outcome, label)))
  return [
    ({ samples, predictions }) =>
      survivalPairs(
        predictions.map(([risk]) => risk),
        takeSurvival(outcome, samples),
        samples,
      ),
  ]
}

const meanOfDefined = (shares: readonly number[]): number => mean(shares.filter(Number.isFinite))

/** The AUC, macro one-versus-rest over the classes that have pairs, or Harrell's C. */
export function discriminationOf(outcome: Outcome, blocks: readonly Block[]): Statistic {
  const shares = countersOf(outcome).map((counterOf) => withinBlocks(blocks, counterOf))
  return (weights) => meanOfDefined(shares.map((share) => share(weights)))
}

/** A block's counts of pairs, which are all that `discriminationFrom` needs. */
export function pairsIn(outcome: Outcome, block: Block): PairCount[] {
  return countersOf(outcome).map((counterOf) => counterOf(block)())
}

export function discriminationFrom(byBlock: readonly (readonly PairCount[])[]): number {
  const total = (n: number, part: keyof PairCount): number =>
    sum(byBlock.map((own) => own[n][part]))
  return meanOfDefined(
    (byBlock.at(0) ?? []).map((_, n) => total(n, 'concordant') / total(n, 'pairs')),
  )
}

export function accuracyOf(outcome: Outcome, blocks: readonly Block[]): number {
  if (outcome.kind === 'survival') return NaN
  return mean(
    blocks.flatMap(({ samples, predictions, thresholds }) =>
      samples.map((sample, i) =>
        Number(predictedClass(predictions[i], thresholds?.[i]) === outcome.labels[sample]),
      ),
    ),
  )
}

/** JSON has no NaN. */
export function finiteOrNull(value: number): number | null {
  return Number.isFinite(value) ? value : null
}
