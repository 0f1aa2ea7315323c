import * as z from 'zod'
import { readBlock } from '../../image/block'
import { growBox } from '../../image/box'
import { type Vec3, vec3, voxelCount } from '../../image/volume'
import { filter, type FilterInput } from '../filter'
import { Arena } from '../linear/arena'
import { sigmasMm } from '../params'
import { dericheFilters } from './deriche'

/** The recursive kernel's tail has fallen to about 1e-8 here, below ITK's own float32 rounding. */
function margin(sigmaMm: number, spacingMm: Vec3): Vec3 {
  return vec3((axis) => Math.ceil((14 * sigmaMm) / spacingMm[axis]))
}

/**
 * σ² (D²x Gy Gz + Gx D²y Gz + Gx Gy D²z). Each pass takes the slowest axis and leaves it fastest;
 * `smooth` holds the part with no derivative yet, and `curved` the sum of those with one.
 */
function recursiveLaplacian({ image, box, reuse }: FilterInput, sigmaMm: number): Float64Array {
  const read = growBox(box, margin(sigmaMm, image.grid.spacingMm), image.grid)
  const [wide, high, deep] = read.size
  const [, height, depth] = box.size
  const longest = Math.max(...box.size)
  const [arena, table, states, slab, smoothZ, curvedZ, smoothY, curvedY] = Arena.lease([
    32,
    16 * (longest + 1),
    wide * deep,
    ...[high, high, height, height].map((rows) => wide * rows * depth + longest),
  ])
  const [poles, smooth, curved] = [0, 12, 22].map((at) => table.byteOffset + 8 * at)
  const along = (
    axis: number,
  ): ((from: Float64Array, columns: number, ...outputs: number[]) => void) => {
    dericheFilters(sigmaMm / image.grid.spacingMm[axis]).forEach((value, n) =>
      table.fill(value, 2 * n, 2 * n + 2),
    )
    const span = [read.size[axis], box.start[axis] - read.start[axis], box.size[axis]]
    return (from, columns, ...outputs) =>
      arena.loops.recurse(from.byteOffset, columns, ...span, poles, states.byteOffset, ...outputs)
  }

  const alongZ = along(2)
  for (let y = 0; y < high; y++) {
    const start: Vec3 = [read.start[0], read.start[1] + y, read.start[2]]
    readBlock(image, { start, size: [wide, 1, deep] }, 'nearest', slab)
    const at = 8 * y * wide * depth
    alongZ(slab, wide, smooth, smoothZ.byteOffset + at, 0, curved, curvedZ.byteOffset + at)
  }
  const alongY = along(1)
  alongY(smoothZ, wide * depth, smooth, smoothY.byteOffset, 0, curved, curvedY.byteOffset)
  alongY(curvedZ, wide * depth, smooth, curvedY.byteOffset, 1, 0, 0)
  const alongX = along(0)
  alongX(smoothY, depth * height, curved, smoothZ.byteOffset, 0, 0, 0)
  alongX(curvedY, depth * height, smooth, smoothZ.byteOffset, 1, 0, 0)
  const response = reuse ?? new Float64Array(voxelCount(box))
  response.set(smoothZ.subarray(0, response.length))
  arena.release()
  return response
}

export const pyradiomicsLog = filter({
  id: 'pyradiomics-log',
  doc: "PyRadiomics' LoG images, with its names: ITK's recursive Laplacian of a Gaussian, times σ². Missing where the image is too thin for the scale.",
  params: z.strictObject({
    sigmaMm: sigmasMm,
    wholeNumberNames: z
      .boolean()
      .default(false)
      .describe(
        'Names a whole sigma `1` and not `1-0`, as PyRadiomics does when its file has no decimal point.',
      ),
  }),
  fileAxes: true,
  names: ({ sigmaMm, wholeNumberNames }) =>
    sigmaMm.map((sigma) => {
      const text = Number.isInteger(sigma) && !wholeNumberNames ? sigma.toFixed(1) : String(sigma)
      return `log-sigma-${text.replace('.', '-')}-mm-3D`
    }),
  reach: ({ sigmaMm }, spacingMm) =>
    vec3((axis) => Math.max(3, margin(Math.max(...sigmaMm), spacingMm)[axis])),
  *apply(input, { sigmaMm }) {
    const { size, spacingMm } = input.image.grid
    for (const sigma of sigmaMm) {
      const fits = size.every(
        (length, axis) => length >= Math.max(4, Math.ceil(sigma / spacingMm[axis]) + 1),
      )
      yield fits
        ? recursiveLaplacian(input, sigma)
        : new Float64Array(voxelCount(input.box)).fill(NaN)
    }
  },
})
