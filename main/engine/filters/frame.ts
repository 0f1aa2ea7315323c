import { type Box, boxGrid } from '../image/box'
import { resampleNearest } from '../image/nearest'
import { anatomicalAxes, permuteGrid, type Plane } from '../image/orient'
import { countVoxels } from '../image/runs'
import { type Grid, type Vec3, vec3, voxelCount } from '../image/volume'
import type { FilterInput } from './filter'
import { spreadOver, wantedRuns } from './wanted'

/** An order of axes: its axis n is the image's `axes[n]`, reversed where `signs[n]` is -1. */
export interface Frame {
  readonly axes: Vec3
  readonly signs: Vec3
}

export const fileFrame: Frame = { axes: [0, 1, 2], signs: [1, 1, 1] }

const worldAxes: Readonly<Record<Plane, Vec3>> = {
  axial: [0, 1, 2],
  coronal: [0, 2, 1],
  sagittal: [1, 2, 0],
}

/** Axes that run to the left, the back and the head, with the plane's slices stacked along the last. */
export function anatomicalFrame(grid: Grid, plane: Plane): Frame {
  const { axes, signs } = anatomicalAxes(grid)
  const order = worldAxes[plane]
  return { axes: vec3((n) => axes[order[n]]), signs: vec3((n) => signs[order[n]]) }
}

/** For each voxel of some runs of a box, its place in an array where a step along each axis moves by `steps`. */
function placesOf(runs: Int32Array, size: Vec3, steps: Vec3): Int32Array {
  const [alongX, alongY, alongZ] = steps
  const origin = steps.reduce((sum, step, axis) => sum + Math.max(-step, 0) * (size[axis] - 1), 0)
  const places = new Int32Array(countVoxels(runs))
  for (let n = 0, at = 0; n < runs.length; n += 4) {
    let place = origin + runs[n] * alongX + runs[n + 1] * alongY + runs[n + 2] * alongZ
    for (const end = at + runs[n + 3]; at < end; at++, place += alongX) places[at] = place
  }
  return places
}

/** Changes places in a box to places in the list of its wanted voxels. */
function toListed(places: Int32Array, wanted: Uint8Array): void {
  const before = new Int32Array(wanted.length)
  for (let at = 1; at < wanted.length; at++)
    before[at] = before[at - 1] + Number(wanted[at - 1] !== 0)
  for (let n = 0; n < places.length; n++) places[n] = before[places[n]]
}

function take(values: Float64Array, places: Int32Array, taken: Float64Array): void {
  for (let n = 0; n < places.length; n++) taken[n] = values[places[n]]
}

/** Filters the input as laid out in a frame, and lays each response out as the input was. */
export function* inFrame(
  input: FilterInput,
  { axes, signs }: Frame,
  apply: (turned: FilterInput) => Iterable<Float64Array>,
  lists = false,
): Generator<Float64Array> {
  if (axes.every((axis, n) => axis === n && signs[n] > 0)) {
    yield* apply(input)
    return
  }
  const { image, box, wanted, reuse } = input
  const grid = permuteGrid(image.grid, axes, signs)
  const size = vec3((n) => box.size[axes[n]])
  const turnedBox: Box = {
    start: vec3((n) =>
      signs[n] > 0 ? box.start[axes[n]] : grid.size[n] - box.start[axes[n]] - size[n],
    ),
    size,
  }
  const before = boxGrid(image.grid, box)
  const after = boxGrid(grid, turnedBox)
  const turned: FilterInput = {
    ...input,
    image: resampleNearest(image, grid),
    box: turnedBox,
    wanted: wanted && resampleNearest({ grid: before, voxels: wanted }, after).voxels,
  }
  const strides = [1, size[0], size[0] * size[1]]
  const steps = vec3((axis) => signs[axes.indexOf(axis)] * strides[axes.indexOf(axis)])
  const runs = wantedRuns(input)
  const places = placesOf(runs, box.size, steps)
  if (lists && turned.wanted) toListed(places, turned.wanted)
  const list = new Float64Array(places.length)
  for (const voxels of apply(turned)) {
    take(voxels, places, list)
    yield lists
      ? list
      : spreadOver(runs, box.size, list, reuse ?? new Float64Array(voxelCount(box)))
  }
}
