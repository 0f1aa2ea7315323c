import { boundingBox, crop, growBox } from '../image/box'
import { indexToWorld } from '../image/geometry'
import { forEachStretch } from '../image/stretches'
import { orient } from '../image/orient'
import { type Grid, type Vec3, vec3, type Volume, voxelCount } from '../image/volume'
import { thresholdMask, typicalRange } from '../intensity/levels'

/** The whole numbers of voxels that come nearest to a spacing. Thicker voxels are left as they are. */
export function shrinkFactors({ size, spacingMm }: Grid, targetMm: number): Vec3 {
  const minVoxels = 4
  return vec3((axis) => {
    const wanted = Math.round(targetMm / spacingMm[axis])
    return Math.max(1, Math.min(wanted, Math.floor(size[axis] / minVoxels)))
  })
}

/** Adds a share of the sum of each run of a line to a row of `target`. One type of line keeps it fast. */
function addRuns(
  line: Float64Array,
  run: number,
  share: number,
  target: Float32Array,
  row: number,
  count: number,
): void {
  for (let x = 0, from = 0; x < count; x++) {
    let sum = 0
    for (const end = from + run; from < end; from++) {
      const value = line[from]
      if (!Number.isNaN(value)) sum += value
    }
    target[row + x] += share * sum
  }
}

/** Averages blocks of voxels, to about the given spacing. A voxel with no value counts as 0. */
export function shrink({ grid, voxels: source }: Volume, targetMm: number): Volume<Float32Array> {
  const factors = shrinkFactors(grid, targetMm)
  const size = vec3((axis) => Math.floor(grid.size[axis] / factors[axis]))
  const voxels = new Float32Array(voxelCount({ size }))
  const share = 1 / voxelCount({ size: factors })
  const [width, height] = grid.size
  const line = new Float64Array(width)
  let nextRow = 0
  // The blank rows of a stripped scan add nothing.
  forEachStretch(source, (start, end) => {
    for (nextRow = Math.max(nextRow, Math.floor(start / width)); nextRow * width < end; nextRow++) {
      const y = Math.floor((nextRow % height) / factors[1])
      const z = Math.floor(Math.floor(nextRow / height) / factors[2])
      if (y >= size[1] || z >= size[2]) continue
      line.set(source.subarray(nextRow * width, (nextRow + 1) * width))
      addRuns(line, factors[0], share, voxels, size[0] * (y + size[1] * z), size[0])
    }
  })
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
