import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { indexOf } from '../../main/engine/editing/slices'
import { along, distance } from '../../main/engine/editing/vectors'
import { indexToWorld } from '../../main/engine/image/geometry'
import {
  type Grid,
  identityDirection,
  type Vec3,
  vec3,
  voxelCount,
} from '../../main/engine/image/volume'
import { writeSeries } from '../../main/formats/image'

/** Towards the patient's left, front and top. */
export const lesionMm: Vec3 = [28, -20, 12]
export const lesionRadiusMm = 12

/** A grid centred on the world's origin. */
export function centredGrid(size: Vec3, spacingMm: Vec3, direction = identityDirection): Grid {
  const grid: Grid = { size, spacingMm, direction, originMm: [0, 0, 0] }
  const middle = indexToWorld(
    grid,
    vec3((axis) => (size[axis] - 1) / 2),
  )
  return { ...grid, originMm: along([0, 0, 0], middle, -1) }
}

export function sampled(grid: Grid, valueAt: (pointMm: Vec3) => number) {
  const length = voxelCount(grid)
  const voxels = Int16Array.from({ length }, (_, at) =>
    valueAt(indexToWorld(grid, indexOf(grid, at))),
  )
  return { grid, voxels }
}

export function maskOf(grid: Grid, holds: (pointMm: Vec3) => boolean) {
  return { grid, voxels: Uint8Array.from(sampled(grid, (point) => Number(holds(point))).voxels) }
}

export const inLesion = (pointMm: Vec3) => distance(pointMm, lesionMm) <= lesionRadiusMm

/** A synthetic head, defined in world coordinates: a grey egg with one bright ball in it. */
export function ballHead(grid: Grid) {
  return sampled(grid, (point) => {
    const [x, y, z] = point
    const texture = 8 * Math.sin(x * x + 3 * y + y * z)
    if (inLesion(point)) return 300 + texture
    return Math.hypot(x / 60, y / 70, z / 52) < 1 ? 100 + texture : 0
  })
}

interface Patient {
  readonly code: string
  readonly grid: Grid
  readonly labelled?: boolean
}

/** Writes such heads, each with `t1`, `t2` and a `dsc` that dips in its third frame, and their manifest. */
export async function writeBallHeads(folder: string, patients: Patient[]) {
  const rows = ['patient,t1,t2,dsc,mask']
  for (const { code, grid, labelled = true } of patients) {
    const write = async (name: string, ...frames: (Int16Array | Uint8Array)[]) => {
      const secondsPerFrame = frames.length > 1 ? 1.5 : null
      await writeSeries(join(folder, `${code}-${name}.nii`), { grid, frames, secondsPerFrame })
      return `${code}-${name}.nii`
    }
    const times = (factor: number) => head.map((value) => value * factor)
    const head = ballHead(grid).voxels
    const paths = [
      await write('t1', head),
      await write('t2', times(2)),
      await write('dsc', ...[4, 4, 2, 3, 4].map(times)),
      labelled ? await write('mask', maskOf(grid, inLesion).voxels) : '',
    ]
    rows.push([code, ...paths].join())
  }
  const path = join(folder, 'manifest.csv')
  writeFileSync(path, rows.join('\n'))
  return path
}
