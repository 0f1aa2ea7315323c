import { type Box, boxGrid, growBox } from '../image/box'
import { indexToWorld } from '../image/geometry'
import { resample } from '../image/resample'
import { allocateLike, type Grid, type Vec3, vec3, type Volume, voxelCount } from '../image/volume'
import { InputError } from '../input-error'
import type { Convention } from './convention'
import { paint, type Region, regionOf } from './region'
import type { FeatureSettings } from './settings'

type Resampling = NonNullable<FeatureSettings['resample']>

/** 1 GB of float64, which is a head at 0.5 mm with room to spare. */
const maxResampledVoxels = 1 << 27

/**
 * The whole image's grid at the new spacing, or null where nothing changes. IBSI keeps the grid's
 * centre in place. PyRadiomics keeps its first corner, and leaves alone an axis along which the
 * region is one voxel thick.
 */
export function resampledGrid(
  grid: Grid,
  { spacingMm }: Resampling,
  convention: Convention,
  region: Box,
): Grid | null {
  const old = grid.spacingMm
  const spacing = vec3((axis) => {
    if ((convention === 'ibsi' ? grid : region).size[axis] === 1) return old[axis]
    return (typeof spacingMm === 'number' ? spacingMm : spacingMm[axis]) ?? old[axis]
  })
  if (spacing.every((mm, axis) => Math.abs(mm - old[axis]) <= 1e-5 * mm)) return null
  // A header's float32 spacing must not add a voxel, which would shift IBSI's grid by half of one.
  const slack = convention === 'ibsi' ? 1 - 1e-7 : 1
  const size = vec3((axis) => Math.ceil(grid.size[axis] * (old[axis] / spacing[axis]) * slack))
  const first = vec3((axis) => {
    const step = spacing[axis] / old[axis]
    return convention === 'ibsi'
      ? (grid.size[axis] - 1 - step * (size[axis] - 1)) / 2
      : (step - 1) / 2
  })
  return { ...grid, size, spacingMm: spacing, originMm: indexToWorld(grid, first) }
}

/** The voxels of the new grid that cover a box of the old one, and a margin. */
export function coveringBox({ start, size }: Box, old: Grid, grid: Grid, margin: Vec3): Box {
  const ratio = vec3((axis) => old.spacingMm[axis] / grid.spacingMm[axis])
  const first = vec3((axis) => Math.floor((start[axis] - 0.5) * ratio[axis]))
  const last = vec3((axis) => Math.ceil((start[axis] + size[axis] - 0.5) * ratio[axis]))
  return growBox({ start: first, size: vec3((axis) => last[axis] - first[axis] + 1) }, margin, grid)
}

/** A margin within which interpolation can still find some of a mask, on either convention's grid. */
export function maskMargin(old: Grid, grid: Grid): Vec3 {
  return vec3((axis) => 1 + Math.ceil(old.spacingMm[axis] / grid.spacingMm[axis]))
}

function requireRoom({ size, spacingMm }: Grid): void {
  if (voxelCount({ size }) <= maxResampledVoxels) return
  throw new InputError(
    `Resampling to ${spacingMm.join(' x ')} mm needs ${size.join(' x ')} voxels, and the limit is ${maxResampledVoxels}. Choose a coarser spacing.`,
  )
}

/** ITK, and so PyRadiomics, casts interpolated values back to the image's number type. */
function castLike(values: Float64Array, { voxels }: Volume): Volume['voxels'] {
  if (voxels instanceof Float64Array) return values
  if (voxels instanceof Float32Array) return Float32Array.from(values)
  const signed =
    voxels instanceof Int8Array || voxels instanceof Int16Array || voxels instanceof Int32Array
  const span = 2 ** (8 * voxels.BYTES_PER_ELEMENT)
  const least = signed ? -span / 2 : 0
  const cast = allocateLike(voxels, values.length)
  for (let n = 0; n < values.length; n++)
    cast[n] = Math.max(Math.min(values[n], least + span - 1), least)
  return cast
}

export function resampleImage(
  image: Volume,
  grid: Grid,
  settings: Resampling,
  convention: Convention,
): Volume {
  requireRoom(grid)
  const { voxels } = resample(
    image,
    grid,
    settings.interpolator,
    convention === 'ibsi' ? 'nearest' : 0,
  )
  if (settings.round) roundToEven(voxels)
  return { grid, voxels: convention === 'ibsi' ? voxels : castLike(voxels, image) }
}

/** Rounds halves to the even neighbour, so that rounding does not bias the mean. */
function roundToEven(values: Float64Array): void {
  for (let n = 0; n < values.length; n++) {
    const rounded = Math.round(values[n])
    values[n] = rounded - values[n] === 0.5 && rounded % 2 !== 0 ? rounded - 1 : rounded
  }
}

/** A region of the old grid on the box `part` of the new one; null where none of it is left. */
export function resampleRegion(
  region: Region,
  old: Grid,
  [grid, part]: readonly [Grid, Box],
  settings: Resampling,
  convention: Convention,
): Region | null {
  const around = growBox(region.box, [2, 2, 2], old)
  const mask = {
    grid: boxGrid(old, around),
    voxels: paint(region, around, new Uint8Array(voxelCount(around))),
  }
  const partGrid = boxGrid(grid, part)
  const { start, size } = coveringBox(region.box, old, grid, maskMargin(old, grid))
  const box = growBox(
    { start: vec3((axis) => start[axis] - part.start[axis]), size },
    [0, 0, 0],
    partGrid,
  )
  if (box.size.some((length) => length <= 0)) return null
  const target = boxGrid(partGrid, box)
  requireRoom(target)
  const interpolator = settings.maskInterpolator ?? (convention === 'ibsi' ? 'linear' : 'nearest')
  const shares = resample(mask, target, interpolator, convention === 'ibsi' ? 'nearest' : 0).voxels
  const voxels = new Uint8Array(shares.length)
  for (let n = 0; n < shares.length; n++)
    voxels[n] = Number(shares[n] >= settings.maskThreshold - 1e-9)
  return regionOf({ grid: target, voxels }, box.start)
}
