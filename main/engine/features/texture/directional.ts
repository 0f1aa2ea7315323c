import * as z from 'zod'
import { type Grid, type Vec3, vec3 } from '../../image/volume'
import { InputError } from '../../input-error'
import type { FamilyContext, Variant } from '../family'
import type { Sample } from '../sample'
import { aggregationParams, overPatches, planeSets } from './aggregation'
import {
  type Direction,
  directionsIn,
  forwards,
  namedStep,
  normalOf,
  onGrid,
  stepsAt,
  type TexturePlane,
} from './directions'
import type { Steps } from './matrices'
import type { Patch } from './patch'

/** The parameters of a family that has one matrix for each direction. */
export const directionalParams = {
  ...aggregationParams,
  directions: z
    .enum(['averaged', 'merged', 'apart'])
    .default('averaged')
    .describe(
      "Average the directions' features, merge their matrices into one, or give each its own columns.",
    ),
  weighting: z
    .enum(['manhattan', 'euclidean', 'infinity'])
    .describe(
      'With merged directions, weight each by its length in mm under this norm, as PyRadiomics does.',
    )
    .optional(),
}

type Params = z.output<z.ZodObject<typeof directionalParams>>

export interface Directional<M> {
  readonly distances: readonly number[]
  /** In place of the usual directions. */
  readonly offsets?: readonly Vec3[]
  /** Whether a step and its opposite differ. */
  readonly bothWays: boolean
  readonly weightAt: (lengthMm: number) => number
  /** Is told all the steps of a patch's matrices before the first is made. */
  readonly expect?: (patch: Patch, steps: readonly Vec3[]) => void
  readonly matrix: (patch: Patch, steps: Steps, sample: Sample) => M | null
}

const methodTags = { averaged: '_avg', merged: '_comb', apart: '' }

function lengthMm(step: Vec3, { spacingMm }: Grid, norm: NonNullable<Params['weighting']>): number {
  const [x, y, z] = vec3((axis) => Math.abs(step[axis]) * spacingMm[axis])
  if (norm === 'euclidean') return Math.hypot(x, y, z)
  return norm === 'manhattan' ? x + y + z : Math.max(x, y, z)
}

function directionsOf<M>(
  { offsets, bothWays }: Directional<M>,
  plane: TexturePlane | null,
): Direction[] {
  if (!offsets) return directionsIn(plane, bothWays)
  const leaving = offsets.find((step) => plane !== null && step[normalOf(plane)] !== 0)
  if (leaving) {
    throw new InputError(
      `The offset [${leaving.join(', ')}] leaves the ${plane} plane. Use dimensions: 3D.`,
    )
  }
  return offsets.map(namedStep)
}

/** One variant for each set of planes, each distance and, if they are kept apart, each direction. */
export function directionalVariants<M>(
  params: Params,
  context: FamilyContext,
  family: Directional<M>,
): Variant<M>[] {
  const { directions, weighting } = params
  if (weighting && directions !== 'merged')
    throw new InputError('weighting needs directions: merged.')
  type StepsOn = (grid: Grid, plane: TexturePlane | null, sliceAxis: number | null) => Vec3[]

  const variant = (
    suffix: string,
    planes: readonly (TexturePlane | null)[],
    stepsOn: StepsOn,
  ): Variant<M> => ({
    suffix,
    parts: planes.map((plane) =>
      overPatches<M>(params, context, plane, (grid, sliceAxis) => {
        const all = stepsOn(grid, plane, sliceAxis)
        const groups = (directions === 'merged' ? [all] : all.map((step) => [step])).map(
          (steps) => ({
            steps,
            weights: steps.map((step) =>
              weighting ? family.weightAt(lengthMm(step, grid, weighting)) : 1,
            ),
          }),
        )
        return {
          reach: all.reduce((reach, step) => Math.max(reach, ...step.map(Math.abs)), 1),
          merged: groups[0].steps.length,
          measure(patch, visit, sample) {
            family.expect?.(patch, all)
            for (const group of groups) {
              const matrix = family.matrix(patch, group, sample)
              if (matrix !== null) visit(matrix)
            }
          },
        }
      }),
    ),
  })

  return planeSets(params, context, methodTags[directions]).flatMap(({ suffix, planes }) => {
    // PyRadiomics pools every step whose Chebyshev length is one of the distances.
    if (context.convention === 'pyradiomics' && directions !== 'apart' && !family.offsets) {
      return variant(suffix, planes, (_, __, sliceAxis) =>
        forwards(stepsAt(family.distances, sliceAxis)),
      )
    }
    const named = planes.map((plane) => directionsOf(family, plane))
    const picks = directions === 'apart' ? named[0].map((_, n) => [n]) : [named[0].map((_, n) => n)]
    return family.distances.flatMap((distance) =>
      picks.map((pick) => {
        const spelt = directions === 'apart' || family.offsets
        const ending = [
          family.distances.length > 1 || distance > 1 ? `_d${distance}` : '',
          ...(spelt ? pick.map((n) => `_${named[0][n].name}`) : []),
        ]
        return variant(suffix + ending.join(''), planes, (grid, plane) =>
          pick.map((n) => {
            const { step } = named[planes.indexOf(plane)][n]
            return onGrid(
              grid,
              plane,
              vec3((axis) => distance * step[axis]),
            )
          }),
        )
      }),
    )
  })
}
