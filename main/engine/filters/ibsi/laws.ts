import * as z from 'zod'
import { evenReach, filter, type FilterInput } from '../filter'
import { identity, type Kernel } from '../linear/kernel'
import { distinct, noRotation, pool, rotate, rotations } from '../linear/pooling'
import { afterStage, convolveEach, type Separable } from '../linear/separable'
import { pooling, rotationInvariant, spatial } from '../params'
import { windowMean } from './mean'

const patterns: Readonly<Record<string, Kernel>> = {
  L3: [1, 2, 1],
  E3: [-1, 0, 1],
  S3: [-1, 2, -1],
  L5: [1, 4, 6, 4, 1],
  E5: [-1, -2, 0, 2, 1],
  S5: [-1, 0, 2, 0, -1],
  W5: [-1, 2, 0, -2, 1],
  R5: [1, -4, 6, -4, 1],
}

/** The kernels that a name like L5E5 spells, along x, y and perhaps z, each of unit length. */
export function lawsKernels(name: string): Separable {
  const along = (axis: number): Kernel => {
    const pattern = patterns[name.slice(2 * axis, 2 * axis + 2)] ?? identity
    return pattern.map((weight) => weight / Math.hypot(...pattern))
  }
  return [along(0), along(1), along(2)]
}

export const laws = filter({
  id: 'laws',
  version: 1,
  titles: [
    [/^laws-(.+)-energy(\d+)$/, 'Laws $1 energy within $2 voxels'],
    [/^laws-/, 'Laws '],
  ],
  doc: "Laws' level, edge, spot, wave and ripple kernels, as IBSI defines them, or their local energy.",
  params: z
    .strictObject({
      kernels: z
        .array(
          z
            .string()
            .regex(
              /^([LES]3|[LESWR]5){2,3}$/,
              'Join two or three of L3, E3, S3, L5, E5, S5, W5 and R5.',
            ),
        )
        .min(1)
        .default(['L5E5E5'])
        .describe('Each names the kernels along x, y and (in 3D) z, and gives one response.'),
      rotationInvariant,
      pooling: pooling('max'),
      energyDistanceVoxels: z
        .int()
        .min(0)
        .max(25)
        .optional()
        .describe('If given, the response is the mean absolute response within this many voxels.'),
      ...spatial,
    })
    .refine(({ kernels, dimensions }) => kernels.every((name) => name.length === 2 * dimensions), {
      path: ['kernels'],
      error: 'Name one kernel for each dimension, such as L5E5 in 2D or L5E5E5 in 3D.',
    }),
  names: ({ kernels, rotationInvariant, pooling, energyDistanceVoxels: energy }) =>
    kernels.map(
      (name) =>
        `laws-${name}${rotationInvariant ? `-${pooling}` : ''}${energy === undefined ? '' : `-energy${energy}`}`,
    ),
  reach: ({ energyDistanceVoxels = 0, dimensions }) =>
    evenReach(2 + energyDistanceVoxels, dimensions),
  *apply(
    input,
    { kernels, rotationInvariant, pooling, energyDistanceVoxels: energy, dimensions, boundary },
  ) {
    const turns = rotationInvariant ? rotations(dimensions) : [noRotation]
    for (const name of kernels) {
      const turned = distinct(turns.map((turn) => rotate(lawsKernels(name), turn)))
      const respond = (over: FilterInput): Float64Array =>
        pool(convolveEach(over, turned, boundary), pooling)
      if (energy === undefined) {
        yield respond(input)
      } else {
        const sizes = afterStage(input, evenReach(energy, dimensions), boundary, (over) =>
          respond(over).map(Math.abs),
        )
        yield windowMean(sizes, energy, dimensions, boundary)
      }
    }
  },
})
