import * as z from 'zod'
import { planes } from '../image/orient'

export const plane = z
  .enum(planes)
  .default('axial')
  .describe('The anatomical plane of the slices that a 2D filter works in.')

export function dimensions(standard: 2 | 3): z.ZodDefault<z.ZodLiteral<2 | 3>> {
  return z
    .literal([2, 3])
    .default(standard)
    .describe('3 filters the volume; 2 filters each slice on its own.')
}

export const boundary = z
  .enum(['mirror', 'nearest', 'periodic', 'zero'])
  .default('mirror')
  .describe(
    'How the image continues past its edge. `mirror` repeats the edge voxel (c b a | a b c).',
  )

/** What every IBSI filter takes. */
export const spatial = { dimensions: dimensions(3), plane, boundary }

export const rotationInvariant = z
  .boolean()
  .default(false)
  .describe('Combines the responses over all rotations by right angles.')

export function pooling(
  standard: 'max' | 'average',
): z.ZodDefault<z.ZodEnum<{ max: 'max'; average: 'average' }>> {
  return z
    .enum(['max', 'average'])
    .default(standard)
    .describe('How the responses at different angles are combined.')
}

export function oddWidth(standard: number, help: string): z.ZodDefault<z.ZodNumber> {
  return z
    .int()
    .min(3)
    .max(51)
    .refine((width) => width % 2 === 1, 'Use an odd number, so that a voxel is at the centre.')
    .default(standard)
    .describe(help)
}

export const sigmasMm = z
  .array(z.number().positive().max(100))
  .min(1)
  .max(32)
  .default([1, 2, 3])
  .describe('The standard deviations of the Gaussian, in mm. Each gives one response.')

export const cutoffSigmas = z
  .number()
  .min(1)
  .max(10)
  .default(4)
  .describe('Where the kernel ends, in standard deviations.')

/** A number for use in a column name, with "p" for the decimal point. */
export function spelt(value: number): string {
  return String(value).replace('.', 'p')
}
