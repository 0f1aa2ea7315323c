import { boundingBox, crop, growBox } from '../image/box'
import { indexToWorld } from '../image/geometry'
import { orient } from '../image/orient'
import { type Grid, type Vec3, vec3, type Volume, voxelCount } from '../image/volume'
import { thresholdMask, typicalRange } from '../intensity/levels'

/** The whole numbers of voxels that come nearest to a spacing. Thicker voxels are left as they are. */
export function shrinkFactors({ size, spacingMm }: Grid, targetMm: number): Vec3 {
  const fewestVoxels = 4
  return vec3((axis) => {
    const wanted = Math.round(targetMm / spacingMm[axis])
    return Math.max(1, Math.min(wanted, Math.floor(size[axis] / fewestVoxels)))
  })
}

/** Averages blocks of voxels, to about the given spacing. A voxel with no value counts as 0. */
export function shrink({ grid, voxels: source }: Volume, targetMm: number): Volume<Float32Array> {
  const factors = shrinkFactors(grid, targetMm)
  const size = vec3((axis) => Math.floor(grid.size[axis] / factors[axis]))
  const voxels = new Float32Array(voxelCount({ size }))
  const share = 1 / voxelCount({ size: factors })
  const [width] = size
  const [run] = factors
  for (let z = 0; z < size[2] * factors[2]; z++) {
    for (let y = 0; y < size[1] * factors[1]; y++) {
      const row = width * (Math.floor(y / factors[1]) + size[1] * Math.floor(z / factors[2]))
      for (let x = 0, from = grid.size[0] * (y + grid.size[1] * z); x < width; x++) {
        let sum = 0
        for (let n = 0; n < run; n++, from++) sum += source[from] || 0
        voxels[row + x] += share * sum
      }
    }
  }
  const spacingMm = vec3((axis) => grid.spacingMm[axis] * factors[axis])
  const originMm = indexToWorld(
    grid,
    vec3((axis) => (factors[axis] - 1) / 2),
  )
  return { grid: { ...grid, size, spacingMm, originMm }, voxels }
}

/** The spacing at which scans are registered. */
export const workingMm = 2

/** Below this share of the typical range, a voxel of a working copy is taken for air. */
export const airLevel = 0.1

/**
 * What alignment needs of a scan: coarse, in anatomical axis order, scaled to run from 0 to 1 without
 * its outliers, and cropped to the head. Null for a scan of one value.
 */
export function workingCopy(volume: Volume, targetMm: number): Volume<Float32Array> | null {
  const small = orient(shrink(volume, targetMm))
  const { grid, voxels } = small
  const [low, high] = typicalRange(voxels)
  if (!(high > low)) return null
  for (let at = 0; at < voxels.length; at++) {
    voxels[at] = Math.min(Math.max((voxels[at] - low) / (high - low), 0), 1)
  }
  const box = boundingBox(thresholdMask(small, airLevel))
  const marginMm = 10
  const margin = vec3((axis) => Math.ceil(marginMm / grid.spacingMm[axis]))
  return box && crop(small, growBox(box, margin, grid))
}

export const notRegistered =
  'The images could not be registered. Check that they show the same head and overlap.'
