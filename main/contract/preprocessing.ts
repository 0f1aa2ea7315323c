import * as z from 'zod'
import type { Grid } from '../engine/image/volume'
import type { Landmarks, NeedFlags } from '../engine/regions/definition'
import type { Adjustment } from '../engine/registration/route'

export type { Adjustment, Landmarks }

const mode = z.enum(['auto', 'always', 'never'])

export const transformKind = z.enum(['rigid', 'affine', 'bspline'])
export type TransformKind = z.output<typeof transformKind>

/**
 * The library that fits a rigid transform. Release 0.1.0 used elastix, which still fits all other
 * kinds.
 */
export type RigidEngine = 'ITK' | 'elastix'

export const strippingMethod = z
  .enum(['atlas', 'mindgrab'])
  .default('atlas')
  .describe(
    'atlas registers a bundled head and refines its outline, in seconds. mindgrab is a neural ' +
      'network that takes minutes and over 2 GB for each exam.',
  )
export type StrippingMethod = z.output<typeof strippingMethod>

export const n4Settings = z.strictObject({
  shrinkToMm: z
    .number()
    .min(0.5)
    .max(20)
    .default(5)
    .describe('The field is fitted to voxels about this far apart. Thicker slices are all kept.'),
  levels: z
    .int()
    .min(1)
    .max(6)
    .default(3)
    .describe(
      'Each level halves the scale of the field. More than 3 start to flatten large tumours.',
    ),
  iterations: z.int().min(1).max(1000).default(50).describe('The most iterations at each level.'),
})
export type N4Settings = z.output<typeof n4Settings>

const registration = z.strictObject({
  mode: mode
    .default('auto')
    .describe(
      'auto leaves alone scans that share a grid and a skull-stripped outline, or lie within a ' +
        'fraction of a voxel. never places scans by their headers alone.',
    ),
  transform: transformKind
    .default('rigid')
    .describe(
      'How each sequence may be moved on to the reference. A dynamic series is moved rigidly.',
    ),
  betweenExams: z
    .enum(['none', ...transformKind.options])
    .default('none')
    .describe("How a patient's later exams are moved on to the first."),
  interpolator: z
    .enum(['linear', 'cubic'])
    .default('cubic')
    .describe('For the one resampling of each scan. Cubic B-splines blur texture less.'),
})

const standardisation = z.enum(['none', 'zscore', 'nyul'])

export const preprocessingSettings = z.strictObject({
  reference: z
    .string()
    .min(1)
    .optional()
    .describe(
      'The sequence whose grid the others are put on. By default the first of t1ce, t1, flair and ' +
        't2 that the study uses.',
    ),
  registration: registration.prefault({}).describe('Alignment by mutual information.'),
  motionCorrection: mode
    .default('auto')
    .describe(
      'Aligns the frames of a dynamic series with its first. auto leaves a skull-stripped series alone.',
    ),
  biasCorrection: n4Settings
    .extend({
      mode: mode
        .default('never')
        .describe(
          'auto corrects scans that have their skull, and takes stripped ones as processed.',
        ),
    })
    .prefault({})
    .describe('N4 bias field correction, fitted within the brain.'),
  skullStripping: z
    .strictObject({
      mode: z
        .enum(['auto', 'never'])
        .default('never')
        .describe(
          'auto sets all but the brain and the tumour to zero, unless that is already done.',
        ),
      method: strippingMethod,
    })
    .prefault({})
    .describe('The method also finds the brain for regions, N4 and standardisation.'),
  standardisation: standardisation
    .default('none')
    .describe(
      'zscore gives the brain a mean of 0 and an SD of 1. nyul maps its deciles on to a scale from ' +
        '0 to 1000 that is learned from the cohort and frozen into the model.',
    ),
  bySequence: z
    .array(
      z.strictObject({
        sequence: z.string().trim().toLowerCase().min(1).max(60).describe('The sequence.'),
        biasCorrection: mode.optional().describe('Whether N4 corrects it.'),
        standardisation: standardisation.optional().describe('How it is standardised.'),
      }),
    )
    .max(40)
    .optional()
    .describe(
      'Other settings for single sequences. A quantitative map gets neither step unless it is asked for here.',
    ),
  compatibility: z
    .enum(['0.1.0'])
    .optional()
    .describe(
      'Prepares scans exactly as that release did, which is slower. Its models and runs have this set for them.',
    ),
})
export type PreprocessingSettings = z.output<typeof preprocessingSettings>

/** The earlier release whose results a step must repeat, if any. */
export type Compatibility = PreprocessingSettings['compatibility']

/** How the brain is found in a scan that has a skull. */
export interface Stripping {
  readonly method: StrippingMethod
  readonly compatibility?: Compatibility
}

/** The settings as they apply to one sequence. */
export function settingsFor(settings: PreprocessingSettings, name: string): PreprocessingSettings {
  const own = settings.bySequence?.find(({ sequence }) => sequence === name)
  const { biasCorrection } = settings
  return {
    ...settings,
    biasCorrection: { ...biasCorrection, mode: own?.biasCorrection ?? biasCorrection.mode },
    standardisation: own?.standardisation ?? settings.standardisation,
  }
}

function everySetting(settings: PreprocessingSettings): PreprocessingSettings[] {
  const named = settings.bySequence ?? []
  return [settings, ...named.map(({ sequence }) => settingsFor(settings, sequence))]
}

export const usesNyul = (settings: PreprocessingSettings): boolean =>
  everySetting(settings).some((own) => own.standardisation === 'nyul')

export const correctsBias = (settings: PreprocessingSettings): boolean =>
  everySetting(settings).some((own) => own.biasCorrection.mode !== 'never')

export const altersIntensities = (settings: PreprocessingSettings): boolean =>
  correctsBias(settings) ||
  settings.skullStripping.mode !== 'never' ||
  everySetting(settings).some((own) => own.standardisation !== 'none')

const triple = z.tuple([z.number(), z.number(), z.number()])

/** A rigid move of a scan, made by hand after the automatic registration. */
export const adjustment = z.strictObject({
  translationMm: triple.default([0, 0, 0]).describe('Towards the left, the back and the top.'),
  rotationDegrees: triple
    .default([0, 0, 0])
    .describe('About those three axes in turn, through the centre of the reference.'),
})

/** Nyul's standard landmarks for each sequence. Model files store this. */
export const nyulScale = z.array(
  z.strictObject({ sequence: z.string(), landmarks: z.array(z.number()).min(2) }),
)
export type NyulScale = z.output<typeof nyulScale>

export interface SourceScan {
  readonly sequence: string
  readonly key: string
  readonly grid: Grid
  /** More than 1 for a dynamic series. */
  readonly frames: number
  readonly adjustment?: Adjustment | null
  /**
   * The registration engine whose result the adjustment corrects. It is valid only for that engine.
   */
  readonly adjustedAfter?: RigidEngine
  /** For an ADC map that is still to be computed: the b-values of the diffusion series at `key`. */
  readonly bValues?: readonly number[]
}

export interface SourceMask {
  readonly key: string
  readonly grid: Grid
  /** The sequence that it was drawn on. If unknown, it is inferred from the grids. */
  readonly sequence?: string | null
}

/** An exam as plain data, so that it can be prepared with no database. */
export interface SourceExam {
  /** Names the exam in messages. */
  readonly subject: string
  /** The exam's id. If given, its quality scores are stored. */
  readonly id?: number
  /** All its scans. Only those that are needed are read. */
  readonly scans: readonly SourceScan[]
  readonly segmentation?: SourceMask | null
  /** A brain mask drawn or corrected by hand, which replaces the automatic one. */
  readonly brain?: SourceMask | null
  /** The patient's first exam, for registration between exams. */
  readonly baseline?: SourceExam | null
}

/** What a study asks of each exam. */
export interface Needs extends NeedFlags {
  readonly sequences: readonly string[]
  /** Prepared where the exam has them, and skipped where it does not. */
  readonly optional?: readonly string[]
}

export interface QualityScore {
  readonly measure:
    'alignment' | 'atlasFit' | 'motion' | 'brainVolume' | 'tumourOutsideBrain' | 'bias' | 'coverage'
  /** Empty for a score of the whole exam. */
  readonly sequence: string
  readonly value: number
  /** One scale for all measures: 0 is ideal, and 1 or more should be looked at. */
  readonly concern: number
  readonly summary: string
}

export interface QualityRow extends QualityScore {
  readonly step: string
  readonly examId: number
  readonly exam: string
  readonly patientId: number
  readonly patient: string
}

export interface PreparedScan {
  readonly sequence: string
  readonly key: string
  /** Nyul's mapping from the scan's landmarks to the standard ones. The stored volume is not yet mapped. */
  readonly nyul?: { readonly from: readonly number[]; readonly to: readonly number[] }
}

/** A preprocessed exam, with the landmarks that the study asked for. */
export interface PreparedExam extends Landmarks {
  readonly reference: string
  /**
   * The grid of the masks and of every scan except a dynamic series, which keeps its voxel size.
   */
  readonly grid: Grid
  /** In the order asked for. */
  readonly scans: readonly PreparedScan[]
  readonly segmentationKey: string | null
  /** Null unless the study asked for it or a step needed it. */
  readonly brainKey: string | null
  readonly quality: readonly QualityScore[]
  /** What was done or skipped. Exams that were treated alike get identical sentences. */
  readonly notes: readonly string[]
}
