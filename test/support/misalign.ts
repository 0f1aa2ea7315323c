import { indexToWorld } from '../../main/engine/image/geometry'
import type { Grid, Vec3, Volume } from '../../main/engine/image/volume'
import {
  about,
  gridCentreMm,
  inverse,
  type Linear,
  linearPart,
  moveGrid,
  rotation,
  type Transform,
} from '../../main/engine/registration/transform'
import { pointMover, warp } from '../../main/engine/registration/warp'

export const radians = (degrees: Vec3) => degrees.map((d) => (d * Math.PI) / 180) as unknown as Vec3

export const rigidAbout = (grid: Grid, degrees: Vec3, shiftMm: Vec3 = [0, 0, 0]) =>
  about('rigid', rotation(radians(degrees)), gridCentreMm(grid), shiftMm)

export const affineAbout = (grid: Grid, degrees: Vec3, shiftMm: Vec3) =>
  linearPart([
    about(
      'affine',
      [1.08, 0.04, 0, -0.03, 0.94, 0.03, 0.02, 0, 1.05],
      gridCentreMm(grid),
      [0, 0, 0],
    ),
    rigidAbout(grid, degrees, shiftMm),
  ])

/** The scan that would have been taken had the head been moved by `truth`, with slices averaged over their thickness. */
export function rescan(
  image: Volume,
  truth: Linear,
  spacingMm: Vec3,
  obliqueDegrees: Vec3 = [0, 0, 0],
) {
  const size = [200, 230, 190].map((mm, axis) =>
    Math.round(mm / spacingMm[axis]),
  ) as unknown as Vec3
  const upright: Grid = {
    size,
    spacingMm,
    originMm: [0, 0, 0],
    direction: [1, 0, 0, 0, 1, 0, 0, 0, 1],
  }
  const [from, to] = [upright, moveGrid(image.grid, [truth])].map(gridCentreMm)
  const shiftMm = to.map((mm, axis) => mm - from[axis]) as unknown as Vec3
  const grid = moveGrid(upright, [rigidAbout(upright, obliqueDegrees, shiftMm)])
  const parts = Math.round(spacingMm[2] / spacingMm[0])
  const voxels = new Float32Array(size[0] * size[1] * size[2])
  for (let part = 0; part < parts; part++) {
    const originMm = indexToWorld(grid, [0, 0, (part + 0.5) / parts - 0.5])
    const layer = warp(image, { ...grid, originMm }, [inverse(truth)], 'linear', 0).voxels
    for (let at = 0; at < voxels.length; at++) voxels[at] += layer[at] / parts
  }
  return { grid, voxels }
}

/** The mean distance between where two transforms take the non-zero voxels of an image. */
export function meanErrorMm({ grid, voxels }: Volume, found: Transform, truth: Transform) {
  const [width, height] = grid.size
  const points = []
  for (let at = 0; at < voxels.length; at += 211) {
    if (!voxels[at]) continue
    const row = Math.floor(at / width)
    points.push(...indexToWorld(grid, [at % width, row % height, Math.floor(row / height)]))
  }
  const [a, b] = [found, truth].map((transform) => {
    const moved = Float64Array.from(points)
    pointMover(transform)(moved)
    return moved
  })
  let sum = 0
  for (let p = 0; p < a.length; p += 3) {
    sum += Math.hypot(a[p] - b[p], a[p + 1] - b[p + 1], a[p + 2] - b[p + 2])
  }
  return sum / (a.length / 3)
}

export function overlap(found: ArrayLike<number>, truth: ArrayLike<number>) {
  let [both, inFound, inTruth] = [0, 0, 0]
  for (let at = 0; at < found.length; at++) {
    if (found[at]) inFound++
    if (truth[at]) inTruth++
    if (found[at] && truth[at]) both++
  }
  return { dice: (2 * both) / (inFound + inTruth), kept: both / inTruth }
}
