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

/** Without a fixed range, every voxel of the image has a say in the grey levels. */
export function reachGiven(fixed: Range | undefined, reach: Vec3): Vec3 {
  return fixed ? reach : wholeImage
}

/** Grey levels from 1. */
export function quantise(values: Voxels, [low, high]: Range, count: number): Uint16Array {
  const levels = new Uint16Array(values.length)
  const span = high - low || 1
  for (let at = 0; at < values.length; at++) {
    levels[at] =
      1 + Math.min(count - 1, Math.max(0, Math.floor((count * (values[at] - low)) / span)))
  }
  return levels
}
