import { labelSchemes } from '../image/labels'
import type { Grid, Mask, Volume } from '../image/volume'

/** Raise it when the same segmenter file would give another mask. */
export const segmenterAlgorithm = 2

export const segmenterLimits = { labels: 8, sequences: 6, exams: 200 } as const

export interface SegmenterLabel {
  readonly value: number
  readonly name: string
}

/** Scans that are aligned in world coordinates. Each may have its own grid and units. */
export interface PreparedExam {
  readonly scans: Readonly<Record<string, Volume>>
  /** The brain mask. Without it, the scans are assumed to be skull-stripped. */
  readonly brain?: Mask
  /** The grid of the output mask. */
  readonly grid: Grid
}

/** Networks that share their inputs, and whose outputs are averaged. */
export interface Ensemble {
  /** The features' names. */
  readonly inputs: readonly string[]
  readonly means: readonly number[]
  readonly scales: readonly number[]
  readonly networks: readonly Int16Array[]
}

/** The stages at 2 mm, in order. Each sees the probabilities of the one before, as `refine` does at 1 mm. */
export const coarseStages = ['locate', 'outline'] as const
export type StageName = (typeof coarseStages)[number] | 'refine'

export interface RegionSummary {
  readonly region: string
  readonly meanDice: number
  readonly medianDice: number
  readonly worstDice: number
  readonly examCount: number
}

export interface Segmenter {
  readonly name: string
  readonly notice: string
  readonly sequences: readonly string[]
  readonly labels: readonly SegmenterLabel[]
  readonly training: {
    readonly examCount: number
    readonly patientCount: number
    readonly seed: number
    /** The name of the segmenter that it started from. */
    readonly base: string | null
    /** A hash of each training mask, the base's too. */
    readonly fingerprints: readonly number[]
  }
  /** Cross-validated by patient. */
  readonly validation: readonly RegionSummary[] | null
  readonly stages: Readonly<Record<StageName, Ensemble>>
  /** Spreads a reader's stroke through a mask. Without it, a stroke changes only what it covers. */
  readonly corrector: Ensemble | null
  /** For each region, the volume under which a finding is taken for noise. */
  readonly leastVolumesMm3: readonly number[]
}

export function missingSequences(
  { sequences }: Pick<Segmenter, 'sequences'>,
  available: readonly string[],
): string[] {
  return sequences.filter((sequence) => !available.includes(sequence))
}

/** A set of labels that is learned and scored as one. Class 0 is the background; label n is class n + 1. */
export interface Region {
  readonly name: string
  /** 1 for each class that it holds. */
  readonly holds: Uint8Array
}

/** The whole lesion comes first. BraTS's labels have its three nested regions; others stand alone. */
export function regionsOf(labels: readonly SegmenterLabel[]): Region[] {
  const names = labels.map(({ name }) => name)
  const region = (name: string, members: readonly string[]): Region => ({
    name,
    holds: Uint8Array.of(0, ...names.map((label) => Number(members.includes(label)))),
  })
  const { whole, core } = labelSchemes.brats.unions
  if (names.length === whole.length && whole.every((name) => names.includes(name))) {
    return [region('whole', whole), region('core', core), region('enhancing', ['enhancing'])]
  }
  const alone = names.map((name) => region(name === 'whole' ? 'whole (label)' : name, [name]))
  return [region('whole', names), ...(names.length > 1 ? alone : [])]
}

export interface TrainingOptions {
  readonly name: string
  readonly notice?: string
  readonly seed: number
  /** A segmenter to start from. Its labels and sequences may differ from the exams'. */
  readonly base?: Segmenter
  /** Scales the number of views, steps and networks, and so the time. The default is 1. */
  readonly effort?: number
  readonly onProgress?: (fraction: number) => void
}
