import type { Vec3 } from '../../image/volume'
import { entryOf } from '../../table'
import { windowAt } from '../window'
import { glcmFeatures } from './glcm-features'
import { cooccurrences } from './matrices'
import { selectPatch } from './patch'

/**
 * Features of the symmetric co-occurrence matrix, its steps merged, in the window around each
 * voxel. Levels run from 1 to `count`, with 0 for no value. A flat window has PyRadiomics' values;
 * one with no pair, or whose centre is not `wanted`, has NaN.
 */
export function slidingGlcm(
  voxels: Uint16Array,
  size: Vec3,
  count: number,
  radius: Vec3,
  steps: readonly Vec3[],
  featureIds: readonly string[],
  wanted?: Uint8Array,
): Float64Array[] {
  const levels = { size, voxels, count, voxelCount: voxels.length }
  const features = featureIds.map((id) => entryOf(glcmFeatures, id))
  const maps = features.map(() => new Float64Array(voxels.length).fill(NaN))
  const demand = { reach: Math.max(...steps.flat().map(Math.abs)), merged: steps.length }
  const merged = { steps, weights: steps.map(() => 1) }
  const mccAs = featureIds.includes('mcc') ? 'pyradiomics' : undefined
  for (let z = 0, at = 0; z < size[2]; z++) {
    for (let y = 0; y < size[1]; y++) {
      for (let x = 0; x < size[0]; x++, at++) {
        if (voxels[at] === 0 || wanted?.[at] === 0) continue
        const patch = selectPatch(levels, windowAt(x, y, z, radius, size), demand)
        const matrix = cooccurrences(patch, merged, true, mccAs)
        for (let n = 0; matrix && n < features.length; n++) {
          maps[n][at] = features[n].compute(matrix, 'pyradiomics')
        }
      }
    }
  }
  return maps
}
