import type * as z from 'zod'
import type { Box } from '../image/box'
import type { Vec3, Volume } from '../image/volume'
import type { Entry, Versioned } from '../table'

export interface FilterInput {
  readonly image: Volume
  /** Where responses are wanted. */
  readonly box: Box
  /**
   * Non-zero at the voxels of the box that will be read. The response is undefined at other voxels.
   * This array is never modified.
   */
  readonly wanted?: Uint8Array
  /**
   * An array over the box that the filter may reuse for each response. Pass it only if each
   * response is finished with before the next. Allocating memory takes longer than most filters.
   */
  readonly reuse?: Float64Array
  /**
   * Whether the responses will be binned or used for percentiles. If many voxels tie, the last
   * digit then decides their bin, so the filter must not use a faster method that rounds
   * differently.
   */
  readonly lastDigitsMatter?: boolean
}

/** A pattern in the name of a response, and the words that replace it for a reader. */
export type ResponseTitle = readonly [pattern: RegExp, words: string]

export interface Filter<Params extends z.ZodObject = z.ZodObject> extends Entry<Params>, Versioned {
  /**
   * Whether the filter works along the file's voxel axes. Otherwise it gets the image on anatomical
   * axes, with the slices of its `plane` stacked along z.
   */
  readonly fileAxes?: boolean
  /** Whether the image always wraps round, as it does for any filter with a periodic `boundary`. */
  readonly wraps?: boolean
  /**
   * Whether each response is a list of only the wanted voxels, in raster order, valid until the
   * next response. A list is much faster to read than a box.
   */
  readonly lists?: boolean
  names(params: z.output<Params>): string[]
  /** The first pattern that matches is used. It sees `1p5` as `1.5`, and hyphens that remain become spaces. */
  readonly titles: readonly ResponseTitle[]
  /** How far, in voxels, a response depends on the image. Infinity asks for all of it. */
  reach(params: z.output<Params>, spacingMm: Vec3): Vec3
  /** One array over the box, or one list, for each name, in their order, each computed when it is asked for. */
  apply(input: FilterInput, params: z.output<Params>): Iterable<Float64Array>
}

export function filter<Params extends z.ZodObject>(entry: Filter<Params>): Filter<Params> {
  return entry
}

export const wholeImage: Vec3 = [Infinity, Infinity, Infinity]

/** The same reach along x and y, and along z too in three dimensions. */
export function evenReach(voxels: number, dimensions: number): Vec3 {
  return [voxels, voxels, dimensions === 3 ? voxels : 0]
}
