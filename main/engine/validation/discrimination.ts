import { type ClassOutcome, type Outcome } from '../learning/dataset'
import { classPairs, type PairCounter } from '../statistics/auc'
import { argMax, mean, type Numbers } from '../statistics/descriptive'
import { survivalPairs } from '../survival/concordance'
import { takeSurvival } from '../survival/survival'
import type { Block } from './samples'

/** A statistic of the samples, for any weights on them. NaN where it is undefined. */
export type Statistic = (weights?: Numbers) => number

/** Pairs are formed within each block and counted over all of them. */
function withinBlocks(
  blocks: readonly Block[],
  counterOf: (block: Block) => PairCounter,
): Statistic {
  const parts = blocks.map((block) => ({
    samples: block.samples,
    count: counterOf(block),
    own: new Float64Array(block.samples.length),
  }))
  return (weights) => {
    let concordant = 0
    let pairs = 0
    for (const { samples, count, own } of parts) {
      if (weights) for (let i = 0; i < own.length; i++) own[i] = weights[samples[i]]
      const counted = count(weights && own)
      concordant += counted.concordant
      pairs += counted.pairs
    }
    return concordant / pairs
  }
}

export function aucOf(blocks: readonly Block[], column: number, positive: Numbers): Statistic {
  return withinBlocks(blocks, ({ samples, predictions }) =>
    classPairs(
      predictions.map((prediction) => prediction[column]),
      samples.map((sample) => positive[sample]),
    ),
  )
}

export function membersOf({ labels }: ClassOutcome, label: number): Uint8Array {
  return Uint8Array.from(labels, (own) => Number(own === label))
}

/** The classes whose AUCs are averaged. With two, both have the same one. */
export function scoredClasses({ classes }: ClassOutcome): number[] {
  return classes.length === 2 ? [1] : classes.map((_, label) => label)
}

/** The AUC, macro one-versus-rest over the classes that have pairs, or Harrell's C. */
export function discriminationOf(outcome: Outcome, blocks: readonly Block[]): Statistic {
  if (outcome.kind === 'survival') {
    return withinBlocks(blocks, ({ samples, predictions }) =>
      survivalPairs(
        predictions.map(([risk]) => risk),
        takeSurvival(outcome, samples),
      ),
    )
  }
  const aucs = scoredClasses(outcome).map((label) =>
    aucOf(blocks, label, membersOf(outcome, label)),
  )
  return (weights) => mean(aucs.map((auc) => auc(weights)).filter(Number.isFinite))
}

export function accuracyOf(outcome: Outcome, blocks: readonly Block[]): number {
  if (outcome.kind === 'survival') return NaN
  return mean(
    blocks.flatMap(({ samples, predictions }) =>
      samples.map((sample, i) => Number(argMax(predictions[i]) === outcome.labels[sample])),
    ),
  )
}

/** JSON has no NaN. */
export function finiteOrNull(value: number): number | null {
  return Number.isFinite(value) ? value : null
}
