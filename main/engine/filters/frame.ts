import { type Box, boxGrid } from '../image/box'
import { resampleNearest } from '../image/nearest'
import { anatomicalAxes, permuteGrid, type Plane } from '../image/orient'
import { type Grid, type Vec3, vec3 } from '../image/volume'
import type { FilterInput } from './filter'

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

/** Filters the input as laid out in a frame, and lays each response out as the input was. */
export function* inFrame(
  input: FilterInput,
  { axes, signs }: Frame,
  apply: (turned: FilterInput) => Iterable<Float64Array>,
): Generator<Float64Array> {
  if (axes.every((axis, n) => axis === n && signs[n] > 0)) {
    yield* apply(input)
    return
  }
  const { image, box, wanted } = input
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
  const responses = apply({
    image: resampleNearest(image, grid),
    box: turnedBox,
    reuse: input.reuse,
    wanted: wanted && resampleNearest({ grid: before, voxels: wanted }, after).voxels,
  })
  for (const voxels of responses) yield resampleNearest({ grid: after, voxels }, before).voxels
}
