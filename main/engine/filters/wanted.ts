import { countVoxels, runsOf, wholeRows } from '../image/runs'
import type { Vec3, Voxels } from '../image/volume'
import type { FilterInput } from './filter'

const knownRuns = new WeakMap<Uint8Array, Int32Array>()

/** The voxels of the box that will be read, as runs along x: four numbers each, as `runsOf` gives them. */
export function wantedRuns({ box, wanted }: Pick<FilterInput, 'box' | 'wanted'>): Int32Array {
  if (!wanted) return wholeRows(box.size)
  const runs = knownRuns.get(wanted) ?? runsOf(wanted, box.size)
  knownRuns.set(wanted, runs)
  return runs
}

/** The values of an array over the box at each voxel of the runs. */
export function listOver(runs: Int32Array, [width, height]: Vec3, voxels: Voxels): Float64Array {
  const values = new Float64Array(countVoxels(runs))
  for (let n = 0, to = 0; n < runs.length; n += 4) {
    const start = runs[n] + width * (runs[n + 1] + height * runs[n + 2])
    for (let at = start, end = start + runs[n + 3]; at < end; at++) values[to++] = voxels[at]
  }
  return values
}

/** Puts a list of values, one for each voxel of the runs, in their places in an array over the box. */
export function spreadOver(
  runs: Int32Array,
  [width, height]: Vec3,
  values: Float64Array,
  response: Float64Array,
): Float64Array {
  for (let n = 0, from = 0; n < runs.length; n += 4) {
    const start = runs[n] + width * (runs[n + 1] + height * runs[n + 2])
    for (let at = start, end = start + runs[n + 3]; at < end; at++) response[at] = values[from++]
  }
  return response
}

/** From an index up to another. */
export type Span = readonly [first: number, end: number]

/** The runs of one slice, and the rectangle of the image that holds them and a margin. */
export interface WantedSlice {
  /** In the image. */
  readonly z: number
  readonly runs: Int32Array
  readonly columns: Span
  readonly rows: Span
}

export function wantedSlices(
  { image, box }: FilterInput,
  runs: Int32Array,
  margin: number,
): WantedSlice[] {
  const inImage = (axis: number, first: number, end: number): Span => [
    Math.max(box.start[axis] + first - margin, 0),
    Math.min(box.start[axis] + end + margin, image.grid.size[axis]),
  ]
  const slices: WantedSlice[] = []
  for (let first = 0, n = 0; first < runs.length; first = n) {
    let [left, right] = [box.size[0], 0]
    for (; n < runs.length && runs[n + 2] === runs[first + 2]; n += 4) {
      left = Math.min(left, runs[n])
      right = Math.max(right, runs[n] + runs[n + 3])
    }
    slices.push({
      z: box.start[2] + runs[first + 2],
      runs: runs.subarray(first, n),
      columns: inImage(0, left, right),
      rows: inImage(1, runs[first + 1], runs[n - 3] + 1),
    })
  }
  return slices
}
