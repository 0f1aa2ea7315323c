import type { FamilyContext, Variant } from '../family'
import type { Sample } from '../sample'
import { type Aggregation, overPatches, planeSets } from './aggregation'
import { stepsAt } from './directions'
import { type Sizes, sizes } from './matrices'

/** Zones of one grey level, joined across faces, edges and corners, by size or by least depth. */
export function zoneVariants(
  params: Aggregation,
  context: FamilyContext,
  depthsOf?: (sample: Sample, sliceAxis: number | null) => Uint16Array,
): Variant<Sizes>[] {
  return planeSets(params, context).map(({ suffix, planes }) => ({
    suffix,
    parts: planes.map((plane) =>
      overPatches<Sizes>(params, context, plane, (_, sliceAxis) => {
        // The kernel joins neighbours along x itself, and is given those in earlier rows.
        // The row at y = 0 touches all the others, and goes first.
        const earlier = stepsAt([1], sliceAxis)
          .filter(([, y, z]) => z < 0 || (z === 0 && y < 0))
          .sort((a, b) => Math.abs(a[1]) - Math.abs(b[1]))
        return {
          reach: 1,
          merged: 1,
          depths: depthsOf && ((sample) => depthsOf(sample, sliceAxis)),
          measure(patch, visit) {
            const { voxelCount, greyLevels } = patch
            // Zones of k different sizes take up at least k² / 2 voxels.
            const maxCells = depthsOf
              ? voxelCount
              : Math.ceil(Math.sqrt(2 * voxelCount * greyLevels))
            const matrix = sizes(patch, Math.min(maxCells, voxelCount), () => {
              patch.kernel.addZones(
                patch.setNeighbours(earlier),
                sliceAxis !== 0,
                depthsOf !== undefined,
              )
            })
            if (matrix) visit(matrix)
          },
        }
      }),
    ),
  }))
}
