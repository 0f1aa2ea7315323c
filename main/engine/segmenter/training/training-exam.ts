import { forEachLabelled } from '../../image/labels'
import { resampleNearest } from '../../image/nearest'
import type { Volume } from '../../image/volume'
import { InputError } from '../../input-error'
import { Random } from '../../statistics/random'
import { type Head, prepareHead } from '../head'
import {
  type PreparedExam,
  type Segmenter,
  type SegmenterLabel,
  segmenterLimits,
} from '../segmenter'

export interface TrainingSetup {
  readonly patient: string
  readonly sequences: readonly string[]
  readonly labels: readonly SegmenterLabel[]
}

export interface TrainingExam extends TrainingSetup {
  readonly head: Head
  /** On the head's grid. */
  readonly classes: Uint8Array
  /** A hash of the labels' voxel counts. It recognises this mask again without revealing it. */
  readonly fingerprint: number
}

function checkSetup({ sequences, labels }: TrainingSetup): void {
  for (const [kind, names] of [
    ['sequences', sequences],
    ['labels', labels.map(({ name }) => name)],
  ] as const) {
    const most = segmenterLimits[kind]
    if (names.length === 0 || names.length > most) {
      throw new InputError(
        `A segmenter learns from 1 to ${most} ${kind}, and there are ${names.length}.`,
      )
    }
    if (new Set(names).size < names.length) {
      throw new InputError(`Two ${kind} have the same name: ${names.join(', ')}.`)
    }
  }
  const large = labels.find(({ value }) => value > 255)
  if (large) {
    throw new InputError(
      `A segmenter's labels have values up to 255, and "${large.name}" is ${large.value}.`,
    )
  }
}

/** Values of the mask that are not among the labels count as background. */
export function trainingExam(exam: PreparedExam, mask: Volume, setup: TrainingSetup): TrainingExam {
  checkSetup(setup)
  const { patient, sequences, labels } = setup
  const head = prepareHead(exam, sequences)
  const classOf = new Map(labels.map(({ value }, n) => [value, n + 1]))
  const classes = new Uint8Array(head.brain.length)
  let inBrain = 0
  forEachLabelled(resampleNearest(mask, head.grid).voxels, (at, value) => {
    classes[at] = classOf.get(value) ?? 0
    if (classes[at]) inBrain += head.brain[at]
  })
  const counts = new Map<number, number>()
  forEachLabelled(mask.voxels, (_, value) => counts.set(value, (counts.get(value) ?? 0) + 1))
  if (inBrain === 0 && labels.some(({ value }) => counts.has(value))) {
    throw new InputError('The mask lies outside the brain. Check that it belongs to these scans.')
  }
  const fingerprint = maskFingerprint([...counts.values()])
  return { patient, sequences, labels, head, classes, fingerprint }
}

/** A hash of the voxel counts of a mask's labels, in any order. It is 0 for an empty mask. */
export function maskFingerprint(voxelCounts: readonly number[]): number {
  const sizes = voxelCounts.filter((count) => count > 0).sort((a, b) => a - b)
  return sizes.length > 0 ? 1 + new Random(sizes.join()).integer(2 ** 31) : 0
}

/** Whether a segmenter was trained on this very mask. If so, its Dice on this exam is too high. */
export function hasSeen(
  { training }: Segmenter,
  { fingerprint }: Pick<TrainingExam, 'fingerprint'>,
): boolean {
  return fingerprint !== 0 && training.fingerprints.includes(fingerprint)
}
