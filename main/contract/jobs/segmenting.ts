import type { CountedLabel } from '../../engine/image/labels'
import type { Grid, Label } from '../../engine/image/volume'
import type { Route } from '../../engine/registration/route'
import type { ExamScore } from '../../engine/segmenter/training/cross-validate'
import type { Scribbling } from '../api/segmenting'
import type { RegionSummary, SegmenterLabel, SegmenterSummary } from '../segmenting'
import type { Packed } from '../viewing'
import type { MaskFile } from './masks'

/**
 * A file, with the transforms from the reference scan to it. With no route, its header gives its
 * position.
 */
export interface PlacedFile {
  readonly path: string
  readonly route?: Route
}

export interface ExamFiles {
  /** By the segmenter's names for them. The first is the reference. */
  readonly scans: readonly (PlacedFile & { readonly sequence: string })[]
  readonly brain?: PlacedFile & { readonly isStored?: boolean }
  /**
   * With `unknown`, the job checks whether the scans are already stripped and aligned. With
   * `needed`, it only reads their grids.
   */
  readonly preparation: 'unknown' | 'needed' | 'done'
}

/** What a job gives instead of its result when the exam must first be registered or stripped. */
export interface Unprepared {
  /** In the order of the scans. */
  readonly grids: readonly Grid[]
  readonly brainGrid: Grid | null
  readonly isStripped: boolean
}

export type OnExam<Value> =
  | { readonly value: Value; readonly notes: readonly string[]; readonly unprepared?: undefined }
  | { readonly unprepared: Unprepared }

export interface SegmenterFile extends SegmenterSummary {
  readonly path: string
}

export interface AutomaticMask {
  readonly grid: Grid
  readonly labels: readonly CountedLabel[]
  readonly predictedDice: number
  readonly lesionCount: number
}

export interface Training {
  readonly examPaths: readonly string[]
  readonly name: string
  readonly seed: number
  readonly effort: number
  readonly basePath: string | null
}

export interface SegmentingJobs {
  'segmenting.describe': (input: { path: string }) => SegmenterFile
  /** The shipped file that suits these sequences best; null where none does. */
  'segmenting.describeShipped': (input: {
    resourcesPath: string
    sequences: readonly string[]
  }) => SegmenterFile | null
  'segmenting.checkOutputs': (input: {
    folderPath: string
    paths: readonly string[]
    inputPaths: readonly string[]
  }) => void
  /** Writes the mask on the reference's grid. */
  'segmenting.segment': (input: {
    exam: ExamFiles
    segmenterPath: string
    outputPath: string
  }) => OnExam<AutomaticMask>

  'segmenting.startCorrection': (input: {
    exam: ExamFiles
    segmenterPath: string
    grid: Grid
    outputPath: string
  }) => OnExam<null>
  /** `values` gives the mask's value for each of the segmenter's. */
  'segmenting.correct': (
    input: Pick<Scribbling, 'packed' | 'strokes'> & {
      correctionPath: string
      values: readonly (readonly [own: number, inMask: number])[]
    },
  ) => Packed

  /** Writes what training needs of an exam, and scores another segmenter on it. */
  'segmenting.trainingExam': (input: {
    exam: ExamFiles
    mask: MaskFile & { labels: readonly (Label & { listed: number })[] }
    patient: string
    sequences: readonly string[]
    labels: readonly SegmenterLabel[]
    shippedPath: string | null
    basePath: string | null
    outputPath: string
  }) => OnExam<{ shipped: ExamScore | null; seenByShipped: boolean; seenByBase: boolean }>
  /**
   * Counts the exams with a mask that a segmenter was trained on. Each exam is a list of masks, and
   * each mask is its labels' voxel counts.
   */
  'segmenting.countSeen': (input: { path: string; exams: number[][][] }) => number
  'segmenting.folds': (input: { patients: string[]; seed: number; folds: number }) => number[][]
  'segmenting.validateFold': (input: Training & { heldOut: readonly number[] }) => ExamScore[]
  'segmenting.train': (input: Training & { outputPath: string }) => void
  /** Adds the cross-validated scores to a segmenter's file, and sums up the shipped one's. */
  'segmenting.conclude': (input: {
    path: string
    scores: readonly ExamScore[]
    shipped: readonly ExamScore[]
  }) => { file: SegmenterFile; shipped: RegionSummary[] }
}
