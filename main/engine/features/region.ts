import { type Box, boxGrid } from '../image/box'
import { countVoxels, runsOf, wholeRows } from '../image/runs'
import { type Grid, type Mask, type Vec3, vec3, voxelCount, type Voxels } from '../image/volume'

/**
 * A set of voxels as runs along x, in raster order. The cost of using it depends on the region's
 * size, not the image's.
 */
export interface Region {
  /** A box of the image that holds the region. */
  readonly box: Box
  /** The grid of that box. */
  readonly grid: Grid
  /** Four numbers for each run: its first voxel's x, y and z in the box, and its length. */
  readonly runs: Int32Array
  readonly voxelCount: number
}

export interface Range {
  readonly min: number
  readonly max: number
}

/** Voxels over a box of the image. */
export interface Block {
  readonly box: Box
  readonly voxels: Voxels
  /** If set, `voxels` is a list of only the voxels in these runs of the box. */
  readonly runs?: Int32Array
  /** Ranges that the grey levels may cover instead of the region's range. */
  readonly ranges?: { readonly brain?: Range; readonly resegmentation?: Range }
}

/** Moves runs along an axis so that the first is at 0, and returns how far they moved. */
function shiftToZero(runs: Int32Array, axis: number): number {
  let low = runs[axis]
  for (let n = axis; n < runs.length; n += 4) if (runs[n] < low) low = runs[n]
  for (let n = axis; n < runs.length; n += 4) runs[n] -= low
  return low
}

function extentOf(runs: Int32Array, axis: number): number {
  let extent = 0
  for (let n = 0; n < runs.length; n += 4)
    extent = Math.max(extent, runs[n + axis] + (axis === 0 ? runs[n + 3] : 1))
  return extent
}

/** A region in the smallest box that holds it, from runs on a grid whose first voxel is `origin`. */
function enclose(runs: Int32Array, grid: Grid, origin: Vec3): Region {
  const low = vec3((axis) => shiftToZero(runs, axis))
  const size = vec3((axis) => extentOf(runs, axis))
  return {
    box: { start: vec3((axis) => origin[axis] + low[axis]), size },
    grid: boxGrid(grid, { start: low, size }),
    runs,
    voxelCount: countVoxels(runs),
  }
}

/** A mask's voxels, or null where it has none. `origin` places a cropped mask in its image. */
export function regionOf({ grid, voxels }: Mask, origin: Vec3 = [0, 0, 0]): Region | null {
  const runs = runsOf(voxels, grid.size)
  return runs.length > 0 ? enclose(runs, grid, origin) : null
}

/** Every voxel of a box. */
export function boxRegion(grid: Grid, box: Box): Region {
  return { box, grid: boxGrid(grid, box), runs: wholeRows(box.size), voxelCount: voxelCount(box) }
}

/** The same voxels in the smallest box that holds them. */
export function tighten({ runs, grid, box }: Region): Region {
  return enclose(runs.slice(), grid, box.start)
}

/** Where each run starts in an array over a box of the image. */
export function runStarts(
  { runs, box }: Pick<Region, 'runs' | 'box'>,
  { start, size }: Box,
): Int32Array {
  const width = size[0]
  const area = width * size[1]
  const first =
    box.start[0] - start[0] + width * (box.start[1] - start[1]) + area * (box.start[2] - start[2])
  const starts = new Int32Array(runs.length / 4)
  for (let n = 0; n < runs.length; n += 4) {
    starts[n >> 2] = first + runs[n] + width * runs[n + 1] + area * runs[n + 2]
  }
  return starts
}

/** Calls back with each run's place in a box of the image, its place among the values, and its length. */
export function forEachRun(
  region: Region,
  box: Box,
  visit: (inBox: number, inValues: number, length: number) => void,
): void {
  const { runs } = region
  const starts = runStarts(region, box)
  for (let n = 0, inValues = 0; n < starts.length; inValues += runs[4 * n++ + 3]) {
    visit(starts[n], inValues, runs[4 * n + 3])
  }
}

/**
 * Where each of the region's runs starts in a voxel list. The list follows the runs `listed`, which
 * must contain the region.
 */
function listStarts(region: Region, box: Box, listed: Int32Array): Int32Array {
  const starts = runStarts(region, box)
  const others = runStarts({ runs: listed, box }, box)
  for (let n = 0, other = 0, before = 0; n < starts.length; n++) {
    while (others[other] + listed[4 * other + 3] <= starts[n]) before += listed[4 * other++ + 3]
    starts[n] += before - others[other]
  }
  return starts
}

/**
 * A block's values at a region's voxels, in raster order. They are written to `target`, unless the
 * block is already exactly that list.
 */
export function valuesIn(
  region: Region,
  { box, voxels, runs: listed }: Block,
  target: () => Float64Array = () => new Float64Array(region.voxelCount),
): Float64Array {
  if (listed && voxels instanceof Float64Array && voxels.length === region.voxelCount) return voxels
  const { runs } = region
  const starts = listed ? listStarts(region, box, listed) : runStarts(region, box)
  const values = target()
  for (let n = 0, to = 0; n < starts.length; n++) {
    for (let at = starts[n], end = at + runs[4 * n + 3]; at < end; at++) values[to++] = voxels[at]
  }
  return values
}

/** Puts a region's values, given in raster order, in their places in an array over its box. */
export function spreadIn<V extends Uint16Array | Float64Array>(
  region: Region,
  values: V,
  voxels: V,
): V {
  forEachRun(region, region.box, (inBox, at, length) =>
    voxels.set(values.subarray(at, at + length), inBox),
  )
  return voxels
}

/** Sets a region's voxels to 1 in an array over a box of the image. */
export function paint<V extends Voxels>(region: Region, box: Box, voxels: V): V {
  const { runs } = region
  const starts = runStarts(region, box)
  for (let n = 0; n < starts.length; n++) {
    for (let at = starts[n], end = at + runs[4 * n + 3]; at < end; at++) voxels[at] = 1
  }
  return voxels
}

/** The voxels whose values are within the limits, in the same box. NaN voxels are dropped. */
export function narrow(region: Region, values: Float64Array, low: number, high: number): Region {
  const { runs } = region
  const kept: number[] = []
  for (let n = 0, at = 0; n < runs.length; n += 4) {
    let open = false
    for (let x = runs[n]; x < runs[n] + runs[n + 3]; x++, at++) {
      const within = values[at] >= low && values[at] <= high
      if (within && open) kept[kept.length - 1]++
      else if (within) kept.push(x, runs[n + 1], runs[n + 2], 1)
      open = within
    }
  }
  const narrowed = new Int32Array(kept)
  return { ...region, runs: narrowed, voxelCount: countVoxels(narrowed) }
}
