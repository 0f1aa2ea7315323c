import * as z from 'zod'
import type { Visit } from '../engine/cohort/visit'
import type { Grid } from '../engine/image/volume'
import { pathToRead } from './api/paths'
import type { DicomSelection, TechnicalTags } from './images'
import type { Note } from './messages'

/** Besides a sequence, an image can be a tumour mask, a brain mask, or ignored. */
export const tumourMask = 'mask'
export const brainMask = 'brain'
export const ignored = 'ignore'

const sequenceName = z
  .string()
  .trim()
  .toLowerCase()
  .regex(/^[a-z][a-z0-9_-]{0,31}$/, 'Give a short name, such as t1ce')
  .describe('A sequence such as t1ce; mask for tumour labels; brain for a brain mask; or ignore.')

const range = (what: string): z.ZodOptional<z.ZodTuple<[z.ZodNumber, z.ZodNumber], null>> =>
  z.tuple([z.number(), z.number()]).optional().describe(`The least and greatest ${what}, in ms.`)

export const sequenceRule = z.strictObject({
  sequence: sequenceName,
  words: z
    .array(z.string().min(1).max(400))
    .max(20)
    .default([])
    .describe(
      'The description or file name must hold each of these. Case and punctuation do not count; | separates alternatives, and * at either end matches any letters.',
    ),
  contrast: z.boolean().optional().describe('Whether the header names a contrast agent.'),
  dynamic: z.boolean().optional().describe('Whether there are several time points.'),
  repetitionTimeMs: range('repetition time'),
  echoTimeMs: range('echo time'),
  inversionTimeMs: range('inversion time'),
  sure: z.boolean().default(true).describe('False makes a match a guess, to be confirmed.'),
})

export type SequenceRule = z.output<typeof sequenceRule>

export const sequenceRules = z.array(sequenceRule).max(1000)

export const folderOptions = z.strictObject({
  path: pathToRead.describe('A DICOM tree, or a BraTS-style or BIDS folder.'),
  rules: sequenceRules.default([]).describe('Tried in order, before the saved and built-in rules.'),
  rulesPath: pathToRead.optional().describe('A YAML or JSON list of more rules.'),
  choices: z
    .array(
      z.strictObject({
        image: z.string().describe("The image's id in the preview."),
        sequence: sequenceName,
        reader: z.string().trim().max(60).optional().describe('Who drew a mask.'),
      }),
    )
    .default([])
    .describe('What single images are, whatever the rules say.'),
  acceptUnsure: z.boolean().default(false).describe('Take the guesses too.'),
  duplicates: z
    .enum(['ask', 'last', 'most-slices'])
    .default('ask')
    .describe(
      'Of several images of one sequence: take none until one is chosen, the last, or the one with most slices.',
    ),
  patientsFrom: z
    .enum(['headers', 'folders'])
    .default('headers')
    .describe('What tells DICOM patients apart: PatientID, or the name of each top-level folder.'),
  ids: z
    .enum(['safe', 'keep', 'pseudonyms'])
    .default('safe')
    .describe(
      'Which ids get pseudonyms: those that look like a name or a hospital number (safe), only those that spell the name or birth date in the header (keep), or all.',
    ),
})

export type FolderOptions = z.output<typeof folderOptions>

/** Why an id may identify its patient. */
export type IdConcern = 'spells-identity' | 'looks-identifying' | null

export interface FoundPatient {
  readonly id: string
  readonly concern: IdConcern
  /** Tells apart two people with one id, and makes a pseudonym hard to trace. Never stored. */
  readonly birthDate: string
}

export interface FoundExam {
  readonly visit: Visit
  /** Null if the source identifies the exam only by its date. */
  readonly name: string | null
  /** A hash of the DICOM study's UID, by which a later import finds the same exam. */
  readonly studyKey?: string
}

/**
 * A scan or a segmentation, as described by its header. It may contain identifiers, so it is never
 * stored.
 */
export interface FoundImage {
  readonly id: string
  readonly path: string
  readonly dicom?: DicomSelection
  readonly patient: FoundPatient
  /** For DICOM: the patient according to the top-level folder's name. */
  readonly folderPatient?: FoundPatient
  readonly exam: FoundExam
  /** The series description, or what the file name says besides patient and exam. */
  readonly name: string
  readonly protocol?: string
  readonly seriesNumber?: number
  /** Known from the format, for DICOM SEG, RTSTRUCT and .seg.nrrd. */
  readonly isSegmentation: boolean
  /** The id of the image that a DICOM segmentation refers to. */
  readonly drawnOn?: string
  readonly grid: Grid | null
  readonly frames: number
  readonly isDerived: boolean
  /** What the DICOM header says of a contrast agent. */
  readonly contrastAgent?: string
  /** When the scan began, by the scanner's clock. */
  readonly startSeconds?: number
  readonly tags: TechnicalTags
  /** Why the image cannot be read. The text contains no path. */
  readonly problem: string | null
}

export interface FolderScan {
  readonly fileCount: number
  readonly images: readonly FoundImage[]
  /** The kinds of identifier in the headers. */
  readonly identifiers: readonly string[]
  /** Files that could not be placed in any image, by cause. */
  readonly skipped: readonly { readonly reason: string; readonly count: number }[]
}

export interface PreviewImage extends Pick<
  FoundImage,
  'id' | 'name' | 'seriesNumber' | 'frames' | 'tags' | 'problem'
> {
  /** The path within the folder. For display only, since it may contain a name. */
  readonly source: string
  readonly size: readonly number[] | null
  /** Null where no rule matches. */
  readonly sequence: string | null
  /** Why the sequence is only a guess. */
  readonly doubt: string | null
  readonly isTaken: boolean
}

export interface PreviewCell {
  readonly sequence: string
  /** Only `ready` is imported. */
  readonly state: 'ready' | 'gap' | 'duplicate' | 'unsure' | 'damaged'
  readonly images: readonly PreviewImage[]
}

export interface PreviewRow {
  /** The id in the source. If it is to get a pseudonym, it is for display only. */
  readonly patient: string
  readonly getsPseudonym: boolean
  readonly exam: string
  /** One for each of the preview's sequences. */
  readonly cells: readonly PreviewCell[]
  /** Unrecognised or ignored. */
  readonly others: readonly PreviewImage[]
}

export interface FolderPreview {
  readonly fileCount: number
  readonly sequences: readonly string[]
  readonly rows: readonly PreviewRow[]
  readonly identifiers: readonly string[]
  /** Notes for the user. They contain no patient identifiers. */
  readonly notes: readonly Note[]
}
