import * as z from 'zod'
import type { Atlas } from '../atlas/atlas'
import type { Midline } from '../brain/midline'
import type { Grid, Mask, Segmentation, Vec3, Volume } from '../image/volume'
import type { Linear } from '../registration/transform'
import type { Entry, Versioned } from '../table'

/**
 * The anatomical landmarks that preprocessing can find, each in a separate step. They are in world
 * coordinates, so they also apply to a single slice of the exam.
 */
export interface Landmarks {
  readonly midline?: Midline | null
  /** The transform from the exam to the atlas. Null if the scan does not cover a whole head. */
  readonly toAtlas?: Linear | null
  /** The transform from the exam to the patient's first exam. */
  readonly toFirstExam?: Linear
}

/** What a region or a measurement can ask preprocessing for. */
export type Need = 'brain' | keyof Landmarks
export type NeedFlags = { readonly [Name in Need]?: boolean }

export function flagsOf(needs: readonly Need[]): NeedFlags {
  return Object.fromEntries(needs.map((need) => [need, true]))
}

/** What regions are derived from: a whole exam, or one slice of it. The masks share one grid. */
export interface Anatomy extends Landmarks {
  readonly segmentation: Segmentation
  readonly brain?: Mask | null
  /** Set whenever `toAtlas` is set. */
  readonly atlas?: Atlas
  /** A prepared scan on the masks' grid, for the regions that read intensities. */
  readonly scanOf?: (sequence: string) => Volume | undefined
  /** A per-patient shift of mirrored regions, added to the study's shift. */
  readonly mirrorShiftMm?: Vec3
}

/** The inputs that a region definition can use. */
export interface Scene {
  readonly grid: Grid
  readonly anatomy: Anatomy
  readonly brain: () => Mask
  readonly midline: () => Midline
  readonly scan: (sequence: string) => Volume
  readonly region: (name: string) => Mask
  /** The furthest that any voxel of a region lies from the nearest voxel outside it. */
  readonly greatestDepthMm: (name: string) => number
  readonly note: (message: string) => void
}

export const sequenceName = z.string().trim().toLowerCase().min(1).max(60)

export const regionName = z.string().trim().min(1).max(80)

const common = {
  name: regionName.describe('Names the region in feature names and in other definitions.'),
  within: regionName.optional().describe('Keeps only the part inside this region.'),
  leastIslandMl: z
    .number()
    .positive()
    .optional()
    .describe('Removes pieces that are smaller than this volume, in ml.'),
  leastIslandShare: z
    .number()
    .gt(0)
    .max(1)
    .optional()
    .describe('Removes pieces that are smaller than this share of the largest piece.'),
  extract: z
    .boolean()
    .default(true)
    .describe(
      'Whether to extract features here. Turn it off for a region that only helps to define other regions.',
    ),
}

/** One region, as written in a study. */
export type RegionDefinition = z.output<z.ZodObject<typeof common>> & {
  readonly use: string
} & Readonly<Record<string, unknown>>

interface Kind<Params> extends Versioned {
  readonly doc: string
  readonly needs?: readonly Need[]
  /** The regions that it is made from. */
  readonly sources?: (params: Params) => readonly (string | undefined)[]
  /** The sequences whose values it reads. */
  readonly sequences?: (params: Params) => readonly string[]
  /** Checks the parameters together. Returns an error message, or null. */
  readonly fault?: (params: Params) => string | null
  readonly compute: (scene: Scene, params: Params & { readonly name: string }) => Mask
}

export type RegionKind = Entry & Kind<RegionDefinition>

export function regionKind<Shape extends z.ZodRawShape>(
  kind: Kind<z.output<z.ZodObject<Shape>>> & { readonly params: Shape },
): RegionKind {
  return { ...kind, params: z.strictObject({ ...common, ...kind.params }) } as unknown as RegionKind
}
