import * as z from 'zod'
import { maskPlacement } from '../../engine/image/mask-grid'
import { labelNaming } from '../../engine/image/labels'
import {
  segmenterChoice,
  type SegmenterSummary,
  type Segmenting,
  type TrainedSegmenter,
} from '../segmenting'
import { cohortChoice } from '../import'
import { grid, labelList, type Packed, packedLabels } from '../viewing'
import { call } from './call'
import { fileToWrite, folderToWrite, pathToRead } from './paths'

const name = z.string().trim().min(1).max(100)

const segmenting = segmenterChoice.extend({
  sequenceNames: z
    .array(z.strictObject({ study: name, cohort: name }))
    .max(20)
    .default([])
    .describe("What these scans call the segmenter's sequences."),
})
export type SegmenterSettings = z.output<typeof segmenting>

export const cohortSegmenting = segmenting.extend({
  cohort: cohortChoice,
  examIds: z.array(z.int()).optional().describe('Only these exams, even of excluded patients.'),
  missing: z.boolean().default(false).describe('Only the exams that have no mask.'),
})
export type CohortSegmenting = z.output<typeof cohortSegmenting>

export const segmenterTraining = z.strictObject({
  manifestPath: pathToRead.optional().describe('A manifest of scans and masks.'),
  cohort: cohortChoice.describe('Without a manifest: the cohort of the workspace to learn from.'),
  name: z
    .string()
    .trim()
    .regex(
      /^[\p{L}\p{N}][\p{L}\p{N} _.-]{0,59}$/u,
      'Use up to 60 letters, digits, spaces or dashes',
    )
    .default('local')
    .describe('What to call the segmenter.'),
  sequences: z
    .array(name)
    .min(1)
    .optional()
    .describe('By default, those that nearly all exams have.'),
  labels: labelNaming.optional(),
  maskPlacement: maskPlacement.optional(),
  base: segmenterChoice.optional().describe('The segmenter to train on top of.'),
  folds: z.int().min(0).max(10).default(3).describe('Of the cross-validation; 0 or 1 skips it.'),
  effort: z.number().min(0.01).max(10).default(1).describe('Scales the length of the training.'),
  seed: z.int().min(0).default(1),
  outPath: fileToWrite.optional().describe("Where to write the segmenter's file."),
})
export type SegmenterTraining = z.output<typeof segmenterTraining>

/** The mask that scribbles correct: its exam and grid, and the segmenter to use. */
const correction = z.strictObject({
  examId: z.int(),
  sequence: z.string().nullable(),
  segmenter: z.string().optional(),
  grid,
})
export type CorrectionTarget = z.output<typeof correction>

export const scribbling = correction.extend({
  packed: packedLabels,
  labels: labelList,
  /** The newest is last. A label of 0 says "not tumour". Voxels are offsets on the mask's grid. */
  strokes: z
    .array(z.strictObject({ label: z.int().min(0), voxels: z.instanceof(Uint32Array) }))
    .min(1),
})
export type Scribbling = z.output<typeof scribbling>

export const segmentingCalls = {
  /** Writes a mask for each exam of a manifest. It needs no workspace. */
  'segmenting.manifest': call(
    segmenting.extend({ path: pathToRead, outPath: folderToWrite() }),
    'Segmenting',
  ).returns<Segmenting>(),
  /**
   * Saves a mask version for each exam, with the segmenter as its reader. A mask that a person
   * accepted or edited is never replaced.
   */
  'segmenting.cohort': call(
    cohortSegmenting.extend({ outPath: folderToWrite().optional() }),
    'Segmenting',
  ).returns<Segmenting>(),
  /** Does the slow part of correcting a mask, once for each exam. */
  'segmenting.prepareScribbles': call(correction, 'Preparing scribbles').returns<void>(),
  /** Returns the first layer of the mask after the newest stroke. */
  'segmenting.scribble': call(scribbling).returns<Packed>(),

  /** The shipped segmenter, then the workspace's segmenters. */
  'segmenters.list': call(z.strictObject({})).returns<SegmenterSummary[]>(),
  'segmenters.inspect': call(segmenterChoice).returns<SegmenterSummary>(),
  'segmenters.import': call(z.strictObject({ path: pathToRead })).returns<SegmenterSummary>(),
  'segmenters.export': call(
    z.strictObject({ id: z.string(), outPath: fileToWrite }),
  ).returns<void>(),
  'segmenters.delete': call(z.strictObject({ id: z.string() })).returns<void>(),
  /** A segmenter that is trained on a cohort is added to the workspace. */
  'segmenters.train': call(segmenterTraining, 'Training a segmenter').returns<TrainedSegmenter>(),
}
