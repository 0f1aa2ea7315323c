import * as z from 'zod'
import type { Box } from '../../image/box'
import { type Grid, vec3 } from '../../image/volume'
import { familyDiscretisation } from '../discretisation'
import type { FamilyContext, Measuring } from '../family'
import type { Sample } from '../sample'
import { stackingAxis, type TexturePlane, texturePlanes } from './directions'
import { type Demand, type Patch, selectPatch } from './patch'

/** The parameters of every texture family. */
export const aggregationParams = {
  dimensions: z
    .enum(['3D', '2.5D', '2D'])
    .default('3D')
    .describe(
      "3D uses neighbours in all directions. 2.5D uses neighbours within slices, and pools the slices' matrices. 2D measures each slice, and averages the features.",
    ),
  planes: z
    .array(z.enum(texturePlanes))
    .min(1)
    .default(['axial'])
    .describe('The slices of 2D and 2.5D: anatomical planes, or planes of the voxel grid.'),
  averagePlanes: z
    .boolean()
    .default(false)
    .describe('Average the features of the planes, instead of keeping each apart.'),
  discretise: familyDiscretisation,
}

export type Aggregation = z.output<z.ZodObject<typeof aggregationParams>>

/** The planes for one set of columns. Null means the whole volume. */
export interface PlaneSet {
  readonly suffix: string
  readonly planes: readonly (TexturePlane | null)[]
}

/** `method` is the IBSI tag for how directions are combined. PyRadiomics' names carry neither. */
export function planeSets(
  { dimensions, planes, averagePlanes }: Aggregation,
  { convention }: FamilyContext,
  method = '',
): PlaneSet[] {
  const tag = convention === 'ibsi' ? `_${dimensions.replace('.', '_')}${method}` : ''
  if (dimensions === '3D') return [{ suffix: tag, planes: [null] }]
  if (planes.length > 1 && averagePlanes) return [{ suffix: `${tag}_planes`, planes }]
  const unnamed = planes.length === 1 && (planes[0] === 'axial' || convention === 'pyradiomics')
  return planes.map((plane) => ({ suffix: unnamed ? tag : `${tag}_${plane}`, planes: [plane] }))
}

/**
 * A texture family's setup for one grid. It is computed once, because a feature map needs it at
 * every voxel.
 */
export interface PatchMeasure<M> extends Demand {
  readonly depths?: (sample: Sample) => Uint16Array
  measure(patch: Patch, visit: (measure: M) => void, sample: Sample): void
}

/** Measures a sample whole, or in 2D each of its slices that holds any of the region. */
export function overPatches<M>(
  { dimensions }: Aggregation,
  { discretise }: FamilyContext,
  plane: TexturePlane | null,
  prepare: (grid: Grid, sliceAxis: number | null) => PatchMeasure<M>,
): Measuring<M> {
  let last: { grid: Grid; axis: number | null; work: PatchMeasure<M> } | undefined
  return (sample, visit) => {
    const { grid } = sample.region
    if (last?.grid !== grid) {
      const axis = plane === null ? null : stackingAxis(grid, plane)
      last = { grid, axis, work: prepare(grid, axis) }
    }
    const { axis, work } = last
    const levels = sample.greyLevels(discretise)
    const depths = work.depths?.(sample)
    const boxes =
      dimensions === '2D' && axis !== null ? slicesOf(sample.window, axis) : [sample.window]
    for (const box of boxes) {
      const patch = selectPatch(levels, box, work, depths)
      if (patch.voxelCount > 0) work.measure(patch, visit, sample)
    }
  }
}

function slicesOf({ start, size }: Box, axis: number): Box[] {
  const sliceSize = vec3((other) => (other === axis ? 1 : size[other]))
  return Array.from({ length: size[axis] }, (_, n) => ({
    start: vec3((other) => start[other] + (other === axis ? n : 0)),
    size: sliceSize,
  }))
}
