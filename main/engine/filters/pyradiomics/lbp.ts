import * as z from 'zod'
import { voxelCount } from '../../image/volume'
import { filter, type FilterInput, wholeImage } from '../filter'

const params = z.strictObject({
  radiusVoxels: z
    .number()
    .positive()
    .max(25)
    .default(1)
    .describe('The radius of the circle of samples.'),
  samples: z.int().min(1).max(30).default(8).describe('The number of samples on the circle.'),
  method: z
    .enum(['uniform', 'default', 'ror', 'var'])
    .default('uniform')
    .describe("How the samples make a value, by scikit-image's names."),
  sliceAxis: z
    .int()
    .min(0)
    .max(2)
    .default(2)
    .describe("The voxel axis of the slices. It is 2 minus PyRadiomics' `force2Ddimension`."),
})

type Params = z.output<typeof params>

function pattern(ring: Float64Array, centre: number): number {
  let bits = 0
  for (let n = 0; n < ring.length; n++) if (ring[n] >= centre) bits |= 1 << n
  return bits
}

const codes: Readonly<Record<Params['method'], (ring: Float64Array, centre: number) => number>> = {
  default: pattern,
  ror(ring, centre) {
    let bits = pattern(ring, centre)
    let least = bits
    for (let n = 1; n < ring.length; n++) {
      bits = (bits >> 1) | ((bits & 1) << (ring.length - 1))
      least = Math.min(least, bits)
    }
    return least
  },
  uniform(ring, centre) {
    let ones = 0
    let changes = 0
    for (let n = 0; n < ring.length; n++) {
      if (ring[n] >= centre) ones++
      if (n > 0 && ring[n] >= centre !== ring[n - 1] >= centre) changes++
    }
    return changes <= 2 ? ones : ring.length + 1
  },
  var(ring) {
    const sum = ring.reduce((total, value) => total + value)
    const squares = ring.reduce((total, value) => total + value * value, 0)
    return (squares - (sum * sum) / ring.length) / ring.length || NaN
  },
}

/** The axes of a slice's rows and columns, once PyRadiomics has swapped the slice axis to the front. */
const sliceLayouts = [
  [1, 2],
  [2, 0],
  [1, 0],
] as const

/** Ties with the centre decide bits, so the interpolation rounds exactly as scikit-image's does. */
function localPatterns(
  { image, box, wanted }: FilterInput,
  { radiusVoxels, samples, method, sliceAxis }: Params,
): Float64Array {
  const { voxels, grid } = image
  const [rowAxis, columnAxis] = sliceLayouts[sliceAxis]
  const strides = [1, grid.size[0], grid.size[0] * grid.size[1]]
  const offsets = (wave: (angle: number) => number): number[] =>
    Array.from(
      { length: samples },
      (_, n) => Math.round(1e5 * radiusVoxels * wave((2 * Math.PI * n) / samples)) / 1e5,
    )
  const down = offsets((angle) => -Math.sin(angle))
  const right = offsets(Math.cos)
  const ring = new Float64Array(samples)
  const index = [0, 0, 0]
  const pixel = (row: number, column: number): number =>
    row < 0 || column < 0 || row >= grid.size[rowAxis] || column >= grid.size[columnAxis]
      ? 0
      : voxels[
          index[sliceAxis] * strides[sliceAxis] +
            row * strides[rowAxis] +
            column * strides[columnAxis]
        ]
  const across = (row: number, column: number): number => {
    const left = Math.floor(column)
    return (
      (1 - (column - left)) * pixel(row, left) + (column - left) * pixel(row, Math.ceil(column))
    )
  }
  // PyRadiomics writes the codes back into an array of the image's own type.
  const stored = voxels.slice(0, 1)
  const response = new Float64Array(voxelCount(box))
  for (let at = 0; at < response.length; at++) {
    if (wanted?.[at] === 0) continue
    index[0] = box.start[0] + (at % box.size[0])
    index[1] = box.start[1] + (Math.floor(at / box.size[0]) % box.size[1])
    index[2] = box.start[2] + Math.floor(at / (box.size[0] * box.size[1]))
    for (let n = 0; n < samples; n++) {
      const row = index[rowAxis] + down[n]
      const column = index[columnAxis] + right[n]
      const top = Math.floor(row)
      ring[n] =
        (1 - (row - top)) * across(top, column) + (row - top) * across(Math.ceil(row), column)
    }
    stored[0] = codes[method](ring, pixel(index[rowAxis], index[columnAxis]))
    response[at] = stored[0]
  }
  return response
}

export const lbp2d = filter({
  id: 'lbp-2d',
  version: 1,
  titles: [[/^lbp-(\dD)/, 'local binary pattern $1']],
  doc: "PyRadiomics' LBP2D image: the local binary pattern of each voxel within its slice.",
  params,
  fileAxes: true,
  names: () => ['lbp-2D'],
  reach: () => wholeImage,
  *apply(input, settings) {
    yield localPatterns(input, settings)
  },
})
