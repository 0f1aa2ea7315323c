import { determinant } from '../../engine/image/geometry'
import { type Grid, type Series, type Vec3, vec3 } from '../../engine/image/volume'
import { axesOf, eachAxis, norm, scaled } from './grid-from-axes'
import { flipRas } from './nifti-grid'
import { seriesBytes, voxelTypeOf, voxelTypes } from './voxel-bytes'

/** (b, c, d) of the grid's rotation in RAS, from the quaternion's largest part for precision. */
function quaternion(grid: Grid, handedness: number): Vec3 {
  const axes = axesOf(grid)
  const [x, y, z] = eachAxis((axis) =>
    scaled(flipRas(axes[axis]), (axis === 2 ? handedness : 1) / norm(axes[axis])),
  )
  // Row i is the quaternion (a, b, c, d) multiplied by four times its component i.
  const multiples = [
    [1 + x[0] + y[1] + z[2], y[2] - z[1], z[0] - x[2], x[1] - y[0]],
    [y[2] - z[1], 1 + x[0] - y[1] - z[2], x[1] + y[0], z[0] + x[2]],
    [z[0] - x[2], x[1] + y[0], 1 - x[0] + y[1] - z[2], y[2] + z[1]],
    [x[1] - y[0], z[0] + x[2], y[2] + z[1], 1 - x[0] - y[1] + z[2]],
  ]
  const diagonal = multiples.map((row, index) => row[index])
  const parts = multiples[diagonal.indexOf(Math.max(...diagonal))]
  const length = Math.hypot(...parts) * (parts[0] < 0 ? -1 : 1)
  return vec3((axis) => parts[axis + 1] / length)
}

/** NIfTI-1, with the qform and the sform alike so that every reader finds the same place. */
export function niftiHeader(series: Series): Buffer {
  const { grid, frames, secondsPerFrame } = series
  const header = Buffer.alloc(352)
  const shorts = (offset: number, ...values: number[]): void => {
    values.forEach((value, index) => header.writeInt16LE(value, offset + 2 * index))
  }
  const floats = (offset: number, ...values: number[]): void => {
    values.forEach((value, index) => header.writeFloatLE(value, offset + 4 * index))
  }
  const handedness = Math.sign(determinant(grid.direction))
  const origin = flipRas(grid.originMm)
  const axes = axesOf(grid).map(flipRas)
  const [millimetres, seconds, scannerCoordinates] = [2, 8, 1]
  header.writeInt32LE(348)
  shorts(40, frames.length > 1 ? 4 : 3, ...grid.size, frames.length, 1, 1, 1)
  shorts(70, voxelTypes[voxelTypeOf(frames[0])].nifti, 8 * frames[0].BYTES_PER_ELEMENT)
  floats(76, handedness, ...grid.spacingMm, secondsPerFrame ?? 1)
  floats(108, header.length, 1, 0)
  header[123] = millimetres | (secondsPerFrame === null ? 0 : seconds)
  shorts(252, scannerCoordinates, scannerCoordinates)
  floats(256, ...quaternion(grid, handedness), ...origin)
  floats(280, ...origin.flatMap((offset, row) => [...axes.map((axis) => axis[row]), offset]))
  header.write('n+1', 344)
  return header
}

export function encodeNifti(series: Series): Buffer {
  return Buffer.concat([niftiHeader(series), seriesBytes(series)])
}
