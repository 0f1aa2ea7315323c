import * as z from 'zod'
import { type FeatureSettings, featureSettings } from '../features/settings'
import type { Mask, Series, Volume } from '../image/volume'
import { type Need, regionName, sequenceName } from '../regions/definition'
import type { Entry, Versioned } from '../table'
import type { Visit } from '../tumour/response'
import { comparison } from './comparisons'
import type { Subject } from './subject'

export { sequenceName }

const voxelSide = z.number().min(0.01).max(100)

const common = {
  name: z
    .string()
    .trim()
    .min(1)
    .max(60)
    .optional()
    .describe('Begins the names of its features, to tell them from those of another measurement.'),
  sequences: z
    .array(sequenceName)
    .min(1)
    .optional()
    .describe("Which of the study's sequences to measure. By default, all that suit it."),
  regions: z
    .array(regionName)
    .min(1)
    .optional()
    .describe('Which regions to measure. By default, all that are extracted.'),
  features: featureSettings.optional().describe("Replaces the study's features section."),
  trainedVoxelMm: z
    .tuple([voxelSide, voxelSide, voxelSide])
    .optional()
    .describe(
      'Set in a model file: the sides of the training voxels, across, front to back and upwards. Voxels that differ by over a tenth are resampled to them.',
    ),
  comparisons: z
    .array(comparison)
    .max(100)
    .default([])
    .describe('Pairs of regions whose values are compared, each giving one more set of features.'),
  columns: z
    .string()
    .max(200)
    .includes('{feature}')
    .default('{name}_{sequence}_{region}_{feature}')
    .describe('How its features are named.'),
  rename: z
    .array(z.tuple([z.string().min(1), z.string()]))
    .max(100)
    .default([])
    .describe('Pairs of texts: in each name the first is replaced by the second, in this order.'),
}

/** One measurement, as written in a study. */
export type MeasurementChoice = z.output<z.ZodObject<typeof common>> & {
  readonly use: string
} & Readonly<Record<string, unknown>>

/** One value that is measured in every region. */
export interface Quantity {
  readonly name: string
  /** Its readable name. A radiomic feature has none here: that comes from its family and filter. */
  readonly title?: string
  /** The filter response that it describes, if any. */
  readonly image?: string
  /** The perfusion map that the response is of. */
  readonly map?: string
  /** A length, an area or a volume, which is 0 for a region that is absent. */
  readonly isSize?: boolean
  /** For a category: the names that its values index. */
  readonly levels?: readonly string[]
}

/** An image with regions on its grid. */
export interface View {
  readonly image: Volume
  /** In the order of `Work.regions`. */
  readonly masks: readonly Mask[]
  readonly brain: Mask | null
}

/** One measurement of one scan of one subject. */
export interface Work<Scan> {
  readonly subject: Subject
  readonly scan: Scan
  readonly regions: readonly string[]
  readonly features: FeatureSettings
  /** Whether the scan is a quantitative map, whose values nothing may rescale. */
  readonly keepsUnits: boolean
  /** The study's features in each region of a view. */
  readonly extract: (view: View) => Float64Array[]
  /** The first and last frames before the bolus, where the user gave them for this exam. */
  readonly baselineFrames: readonly [number, number] | null
}

/** Extra results of a sample, by region name. */
export interface Details {
  /** For the response between visits. */
  readonly visits?: Readonly<Partial<Record<string, Visit>>>
  /** For the cohort's frequency map. */
  readonly footprints?: Readonly<Partial<Record<string, readonly number[]>>>
}

export interface Measured {
  readonly details?: Details
  /** For each row, for each region, the quantities. */
  readonly rows: readonly (readonly Float64Array[])[]
  /** The first and last rows that precede the bolus. */
  readonly baselineRows?: readonly [number, number]
}

interface Scans {
  image: Volume
  series: Series
  nothing: null
}

interface Kind<Params, Reads extends keyof Scans> extends Versioned {
  readonly doc: string
  readonly reads: Reads
  /** How to merge the rows into one. Null keeps each row as a row of the dataset. */
  readonly merge: (params: Params) => 'maximum' | 'mean' | null
  /** Whether it measures the shape families, on regions that are the same in every sequence. */
  readonly measuresShape?: true
  /** The regions that its parameters name. */
  readonly sources?: (params: Params) => readonly string[]
  readonly needs?: (params: Params) => readonly Need[]
  readonly quantities: (params: Params, features: FeatureSettings) => readonly Quantity[]
  readonly measure: (work: Work<Scans[Reads]>, params: Params) => Measured
  /** The images and masks that it measures, for pictures of regions and features. */
  readonly views: (work: Work<Scans[Reads]>, params: Params, quantity?: Quantity) => View[]
}

export type Measurement = Entry & Kind<MeasurementChoice, keyof Scans>

export function measurement<Shape extends z.ZodRawShape, Reads extends keyof Scans>(
  kind: Kind<z.output<z.ZodObject<Shape>>, Reads> & { readonly params: Shape },
): Measurement {
  const params = z.strictObject({ ...common, ...kind.params })
  return { ...kind, params } as unknown as Measurement
}

/** A measurement of the regions' outlines alone, which gives one row for each exam. */
export function measure<Shape extends z.ZodRawShape>(
  kind: Omit<Kind<z.output<z.ZodObject<Shape>>, 'nothing'>, 'reads' | 'merge' | 'views'> & {
    readonly params: Shape
  },
): Measurement {
  return measurement<Shape, 'nothing'>({
    ...kind,
    reads: 'nothing',
    merge: () => 'mean',
    views: () => [],
  })
}

/** Builds the single row of an outline measurement. */
export function eachRegion(
  { subject, regions }: Work<null>,
  valuesOf: (mask: Mask, name: string) => readonly number[],
): Measured {
  const masks = subject.regions(regions)
  return { rows: [masks.map((mask, n) => Float64Array.from(valuesOf(mask, regions[n])))] }
}

/** A scan with the subject's regions, as they are. */
export function wholeView({ subject, scan, regions }: Work<Volume>): View {
  const brain = subject.anatomy.brain ?? null
  return { image: scan, masks: subject.regions(regions), brain }
}
