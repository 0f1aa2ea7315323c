import * as z from 'zod'
import type { Midline } from '../brain/midline'
import type { Grid, Mask, Segmentation, Vec3 } from '../image/volume'
import type { Entry } from '../table'

/** What regions are derived from: a whole exam, or one slice of it. The masks share one grid. */
export interface Anatomy {
  readonly segmentation: Segmentation
  readonly brain?: Mask | null
  /** In world coordinates, so the exam's midline serves any of its slices. */
  readonly midline?: Midline | null
  /** This patient's own adjustment of mirrored regions, added to the study's. */
  readonly mirrorShiftMm?: Vec3
}

/** What a definition may draw on. */
export interface Scene {
  readonly grid: Grid
  readonly anatomy: Anatomy
  readonly brain: () => Mask
  readonly midline: () => Midline
  readonly region: (name: string) => Mask
  /** The furthest that any voxel of a region lies from the nearest voxel outside it. */
  readonly greatestDepthMm: (name: string) => number
  readonly note: (message: string) => void
}

export const regionName = z.string().trim().min(1).max(80)

const common = {
  name: regionName.describe('Names the region in feature names and in other definitions.'),
  within: regionName.optional().describe('Keeps only the part inside this region.'),
  extract: z
    .boolean()
    .default(true)
    .describe('Whether to extract features here. Turn off for a region that only serves others.'),
}

/** One region as a study spells it. */
export type RegionDefinition = z.output<z.ZodObject<typeof common>> & {
  readonly use: string
} & Readonly<Record<string, unknown>>

interface Kind<Params> {
  readonly id: string
  readonly doc: string
  readonly needs?: readonly ('brain' | 'midline')[]
  /** The regions that it is made from. */
  readonly sources?: (params: Params) => readonly (string | undefined)[]
  readonly compute: (scene: Scene, params: Params) => Mask
}

export type RegionKind = Entry & Kind<RegionDefinition>

export function regionKind<Shape extends z.ZodRawShape>(
  kind: Kind<z.output<z.ZodObject<Shape>>> & { readonly params: Shape },
): RegionKind {
  return { ...kind, params: z.strictObject({ ...common, ...kind.params }) } as unknown as RegionKind
}
