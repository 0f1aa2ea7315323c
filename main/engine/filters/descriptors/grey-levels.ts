import * as z from 'zod'
import type { Vec3, Voxels } from '../../image/volume'
import { wholeImage } from '../filter'

export type Range = readonly [number, number]

export function greyLevels(standard: number): z.ZodDefault<z.ZodNumber> {
  return z
    .int()
    .min(2)
    .max(1024)
    .default(standard)
    .describe('The number of grey levels within `range`.')
}

export const range = z
  .tuple([z.number(), z.number()])
  .refine(([low, high]) => low < high, 'Give the lower intensity first.')
  .optional()
  .describe(
    "The lowest and highest intensity for the grey levels. Intensities beyond them are clipped. The default is the whole image's range.",
  )

export function rangeOf(voxels: Voxels): Range {
  let low = Infinity
  let high = -Infinity
  for (let at = 0; at < voxels.length; at++) {
    if (voxels[at] < low) low = voxels[at]
    if (voxels[at] > high) high = voxels[at]
  }
  return [low, high]
}

/** Without a fixed range, the grey levels depend on the whole image. */
export function reachGiven(fixed: Range | undefined, reach: Vec3): Vec3 {
  return fixed ? reach : wholeImage
}

/** Grey levels from 1. They are written to `levels`, for the values from `first` up to `end`. */
export function quantise(
  values: Voxels,
  [low, high]: Range,
  count: number,
  levels: Uint16Array = new Uint16Array(values.length),
  first = 0,
  end = values.length,
): Uint16Array {
  const span = high - low || 1
  for (let at = first; at < end; at++) {
    const level = (count * (values[at] - low)) / span
    levels[at] = level >= count ? count : level > 0 ? 1 + (level | 0) : 1
  }
  return levels
}
