import { padBox, readBlock } from '../../image/block'
import type { Boundary } from '../../image/boundary'
import { type Vec3, voxelCount } from '../../image/volume'
import { InputError } from '../../input-error'
import type { FilterInput } from '../filter'
import { Arena } from './arena'
import { type Complex, Fourier, quickLength } from './fourier'

/** A kernel in the x-y plane, row by row. Two real kernels can be its two parts. */
export type PlanarKernel = Complex

/** Gets one row of one kernel's response: `length` values from `from`, which belong at `to` in the box. */
export type RowVisitor = (
  kernel: number,
  response: Complex,
  from: number,
  to: number,
  length: number,
) => void

const maxSpectrumValues = 2 ** 23
const maxRadiusVoxels = 500

/**
 * Convolves each wanted slice of the box with large kernels that do not separate, by Fourier
 * transform. The padding is real, so the result is that of direct convolution.
 */
export function convolveSlices(
  { image, box, wanted }: FilterInput,
  kernels: readonly PlanarKernel[],
  radii: readonly [number, number],
  boundary: Boundary,
  visit: RowVisitor,
): void {
  const [width, height, depth] = box.size
  const padded = padBox(box, [...radii, 0])
  const size: Vec3 = [quickLength(padded.size[0]), quickLength(padded.size[1]), 1]
  const area = voxelCount({ size })
  const batch = Math.min(kernels.length, Math.ceil(maxSpectrumValues / (2 * area)))
  const [arena, space, ...arrays] = Arena.lease([
    Fourier.spaceFor(size),
    ...Array<number>(4 + 2 * batch).fill(area),
  ])
  const [slice, product, ...spectra] = Array.from({ length: 2 + batch }, (_, n) => ({
    re: arrays[2 * n],
    im: arrays[2 * n + 1],
  }))
  const fourier = new Fourier(arena, size, space)
  const transform = (
    values: Partial<Complex>,
    columns: number,
    rows: number,
    into: Complex,
  ): void => {
    for (const part of ['re', 'im'] as const) {
      const given = values[part]
      into[part].fill(0)
      for (let y = 0; given && y < rows; y++)
        into[part].set(given.subarray(y * columns, (y + 1) * columns), y * size[0])
    }
    fourier.forward(into, rows)
  }
  const [paddedWidth, paddedHeight] = padded.size
  for (let first = 0; first < kernels.length; first += batch) {
    const group = kernels.slice(first, first + batch)
    group.forEach((kernel, n) => transform(kernel, 2 * radii[0] + 1, 2 * radii[1] + 1, spectra[n]))
    for (let z = 0; z < depth; z++) {
      if (wanted && !wanted.subarray(z * width * height, (z + 1) * width * height).some(Boolean))
        continue
      const start: Vec3 = [padded.start[0], padded.start[1], padded.start[2] + z]
      const re = readBlock(image, { start, size: [paddedWidth, paddedHeight, 1] }, boundary)
      transform({ re }, paddedWidth, paddedHeight, slice)
      for (let n = 0; n < group.length; n++) {
        multiply(slice, spectra[n], 1 / area, product)
        fourier.inverse(product, paddedHeight)
        // The kernel's corner, not its centre, was at the origin, so responses lie one radius further on.
        for (let y = 0; y < height; y++) {
          visit(
            first + n,
            product,
            2 * radii[0] + size[0] * (y + 2 * radii[1]),
            width * (y + height * z),
            width,
          )
        }
      }
    }
  }
  arena.release()
}

function multiply(
  { re: a, im: b }: Complex,
  { re: c, im: d }: Complex,
  gain: number,
  { re, im }: Complex,
): void {
  for (let at = 0; at < re.length; at++) {
    re[at] = gain * (a[at] * c[at] - b[at] * d[at])
    im[at] = gain * (a[at] * d[at] + b[at] * c[at])
  }
}

/** A function's values over a rectangle of whole offsets, row by row. */
export function sampledPlane(
  [rx, ry]: readonly [number, number],
  weight: (x: number, y: number) => number,
): Float64Array {
  if (Math.max(rx, ry) > maxRadiusVoxels) {
    throw new InputError(
      `A filter would reach ${Math.max(rx, ry)} voxels, and the limit is ${maxRadiusVoxels}. Resample to larger voxels, or use a smaller scale.`,
    )
  }
  const values = new Float64Array((2 * rx + 1) * (2 * ry + 1))
  for (let y = -ry, at = 0; y <= ry; y++)
    for (let x = -rx; x <= rx; x++) values[at++] = weight(x, y)
  return values
}
