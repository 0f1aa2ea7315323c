import { argMax } from '../../statistics/descriptive'
import { type Block, meanBySample } from '../splitting/samples'

/** With a threshold, the positive class if its probability is above it. Otherwise the most probable class. */
export function predictedClass(probabilities: readonly number[], threshold?: number): number {
  return threshold === undefined ? argMax(probabilities) : Number(probabilities[1] > threshold)
}

/** By sample: the class that its mean probabilities give at its mean threshold. Null if it was never held out. */
export function classesOverRepeats(
  blocks: readonly Block[],
  sampleCount: number,
): (number | null)[] {
  const thresholds = meanBySample(blocks, sampleCount, (_, __, threshold) =>
    threshold === undefined ? [] : [threshold],
  )
  return meanBySample(blocks, sampleCount, (prediction) => prediction).map(
    (own, sample) => own && predictedClass(own, thresholds[sample]?.at(0)),
  )
}

interface HeldOutPredictions {
  readonly scores: readonly (readonly number[] | null)[]
  readonly predicted?: readonly (number | null)[]
}

/** The class predicted for a held-out sample. Results from before thresholds did not store it. */
export function heldOutClass({ scores, predicted }: HeldOutPredictions, sample: number): number {
  return predicted?.[sample] ?? argMax(scores[sample] ?? [])
}
