import * as z from 'zod'
import type { FamilyContext, Variant } from '../family'
import { aggregationParams, overPatches, planeSets } from './aggregation'
import { stepsAt } from './directions'
import type { Patch } from './patch'

/** The parameters of a family that compares a voxel with those around it. */
export const neighbourhoodParams = {
  ...aggregationParams,
  neighbours: z
    .array(z.int().min(1).max(7))
    .min(1)
    .default([1])
    .describe(
      "The Chebyshev distances, in voxels, at which neighbours lie. IBSI's distance 2 is [1, 2].",
    ),
}

export function neighbourhoodVariants<M>(
  params: z.output<z.ZodObject<typeof neighbourhoodParams>>,
  context: FamilyContext,
  matrixOf: (patch: Patch, neighbourCount: number) => M | null,
): Variant<M>[] {
  const { neighbours } = params
  const reach = Math.max(...neighbours)
  const ending = reach > 1 && context.convention === 'ibsi' ? `_d${neighbours.join('')}` : ''
  return planeSets(params, context).map(({ suffix, planes }) => ({
    suffix: suffix + ending,
    parts: planes.map((plane) =>
      overPatches<M>(params, context, plane, (_, sliceAxis) => {
        const steps = stepsAt(neighbours, sliceAxis)
        return {
          reach,
          merged: 1,
          measure(patch, visit) {
            const matrix = matrixOf(patch, patch.setNeighbours(steps))
            if (matrix !== null) visit(matrix)
          },
        }
      }),
    ),
  }))
}
