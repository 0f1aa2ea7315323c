import { InputError } from '../../input-error'
import { type Dataset, type Outcome, takeOutcome } from '../../learning/dataset'
import { type Numbers, placesOf } from '../../statistics/descriptive'

/** What gets one prediction each: a patient, an exam or a region. */
export interface Samples {
  readonly patients: readonly string[]
  readonly outcome: Outcome
}

/**
 * One sample's prediction: a probability for each class. For survival, it is the risk, followed by
 * the probability of surviving to each horizon.
 */
export type Prediction = readonly number[]

/** Predictions that are on one scale, and so may be ranked against each other. */
export interface Block {
  /** Indices into the samples. */
  readonly samples: readonly number[]
  readonly predictions: readonly Prediction[]
  /**
   * For two classes: the threshold of the fit that made each prediction. If absent, the most
   * probable class is predicted.
   */
  readonly thresholds?: readonly number[]
}

export interface SampledRows extends Samples {
  readonly ids: readonly string[]
  readonly rows: readonly (readonly number[])[]
  readonly ofRow: Int32Array
}

/** A sample's name need only be unique within its patient. */
export function samplesOf(
  { patients, samples, outcome }: Pick<Dataset, 'patients' | 'samples' | 'outcome'>,
  names = samples,
): SampledRows {
  const rows = [...placesOf(samples.map((id, row) => JSON.stringify([patients[row], id]))).values()]
  const parts = outcome.kind === 'classes' ? [outcome.labels] : [outcome.days, outcome.events]
  const ofRow = new Int32Array(samples.length)
  rows.forEach((own, sample) => {
    for (const row of own) {
      ofRow[row] = sample
      if (parts.some((part) => part[row] !== part[own[0]])) {
        throw new InputError(
          `The rows of "${names[row]}" have different outcomes, so they cannot vote on one prediction.`,
        )
      }
    }
  })
  const first = rows.map(([row]) => row)
  return {
    ids: first.map((row) => names[row]),
    patients: first.map((row) => patients[row]),
    outcome: takeOutcome(outcome, first),
    rows,
    ofRow,
  }
}

export function countPatients(
  { patients }: Pick<Samples, 'patients'>,
  counts: (i: number) => unknown,
): number {
  return new Set(patients.filter((_, i) => counts(i))).size
}

/** A weight for each sample, such that the weights of each patient add up to 1. */
export function patientWeights(patients: readonly string[]): Float64Array {
  const byPatient = placesOf(patients)
  return Float64Array.from(patients, (patient) => 1 / (byPatient.get(patient)?.length ?? 1))
}

/** For each sample, the mean of some measure of its predictions; null if it has none. */
export function meanBySample(
  blocks: readonly Block[],
  sampleCount: number,
  measure: (prediction: Prediction, sample: number, threshold?: number) => Numbers,
): (number[] | null)[] {
  const sums = new Array<number[] | null>(sampleCount).fill(null)
  const counts = new Int32Array(sampleCount)
  for (const { samples, predictions, thresholds } of blocks) {
    samples.forEach((sample, i) => {
      const values = measure(predictions[i], sample, thresholds?.[i])
      const own = (sums[sample] ??= new Array<number>(values.length).fill(0))
      for (let k = 0; k < values.length; k++) own[k] += values[k]
      counts[sample]++
    })
  }
  return sums.map((own, sample) => own && own.map((total) => total / counts[sample]))
}

export function withThreshold(block: Block, threshold: number | undefined): Block {
  return threshold === undefined
    ? block
    : { ...block, thresholds: block.samples.map(() => threshold) }
}

/** One model's predictions of every sample. */
export function wholeBlock(predictions: readonly Prediction[], threshold?: number): Block {
  return withThreshold({ samples: predictions.map((_, sample) => sample), predictions }, threshold)
}

export function pool(blocks: readonly Block[]): Block {
  return {
    samples: blocks.flatMap(({ samples }) => samples),
    predictions: blocks.flatMap(({ predictions }) => predictions),
    ...(blocks.at(0)?.thresholds && { thresholds: blocks.flatMap((own) => own.thresholds ?? []) }),
  }
}

/** Each block's samples of one group, by group. A sample whose group is null is left out. */
export function blocksByGroup(
  blocks: readonly Block[],
  groups: readonly (string | null)[],
): Map<string, Block[]> {
  const byGroup = new Map<string, Block[]>()
  for (const { samples, predictions, thresholds } of blocks) {
    for (const [group, places] of placesOf(samples.map((sample) => groups[sample]))) {
      if (group === null) continue
      const own = byGroup.get(group) ?? []
      own.push({
        samples: places.map((place) => samples[place]),
        predictions: places.map((place) => predictions[place]),
        thresholds: thresholds && places.map((place) => thresholds[place]),
      })
      byGroup.set(group, own)
    }
  }
  return byGroup
}

/** The same blocks, divided so that only samples of one group are ranked against each other. */
export function blocksWithin(
  blocks: readonly Block[],
  groups: readonly (string | null)[],
): Block[] {
  return [...blocksByGroup(blocks, groups).values()].flat()
}
