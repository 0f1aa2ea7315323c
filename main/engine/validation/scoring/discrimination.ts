import { type ClassOutcome, type Outcome } from '../../learning/dataset'
import { classPairs } from '../../statistics/auc'
import { mean, type Numbers, sum } from '../../statistics/descriptive'
import {
  concordantShares,
  countPairs,
  type PairCount,
  type SortedCases,
  type Weightings,
} from '../../statistics/pairs'
import { survivalPairs } from '../../survival/concordance'
import { takeSurvival } from '../../survival/survival'
import type { Block } from '../splitting/samples'
import { predictedClass } from './predicted-class'

/** A statistic of the samples. NaN where it is undefined. */
export interface Statistic {
  readonly value: () => number
  /** Its value under each weighting. */
  readonly under: (weightings: Weightings) => Float64Array
}

type CounterOf = (block: Block) => SortedCases

const meanOfDefined = (shares: readonly number[]): number => mean(shares.filter(Number.isFinite))

/** The mean of the counters' shares of concordant pairs. Pairs are formed within each block and counted over all of them. */
function withinBlocks(blocks: readonly Block[], counters: readonly CounterOf[]): Statistic {
  const sorted = counters.map((counterOf) => blocks.map(counterOf))
  const under = (weightings?: Weightings): Float64Array => {
    const shares = sorted.map((own) => concordantShares(own, weightings))
    return shares.length === 1
      ? shares[0]
      : shares[0].map((_, n) => meanOfDefined(shares.map((own) => own[n])))
  }
  return { value: () => under()[0], under }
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
  return withinBlocks(blocks, [classCounter(column, positive)])
}

export function membersOf({ labels }: ClassOutcome, label: number): Uint8Array {
  const members = new Uint8Array(labels.length)
  for (let i = 0; i < labels.length; i++) members[i] = Number(labels[i] === label)
  return members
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

/** The AUC, macro one-versus-rest over the classes that have pairs, or Harrell's C. */
export function discriminationOf(outcome: Outcome, blocks: readonly Block[]): Statistic {
  return withinBlocks(blocks, countersOf(outcome))
}

/** A block's counts of pairs, which are all that `discriminationFrom` needs. */
export function pairsIn(outcome: Outcome, block: Block): PairCount[] {
  return countersOf(outcome).map((counterOf) => countPairs(counterOf(block)))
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
