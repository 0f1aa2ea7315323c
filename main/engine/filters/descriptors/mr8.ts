import * as z from 'zod'
import { voxelCount } from '../../image/volume'
import { filter } from '../filter'
import { convolveSlices, type PlanarKernel, sampledPlane } from '../linear/planar'
import { boundary, plane } from '../params'

const radii = [24, 24] as const
const scales = [1, 2, 4]
const roundSigma = 10

function unitSum(weights: Float64Array): Float64Array {
  const total = weights.reduce((sum, weight) => sum + Math.abs(weight), 0)
  return weights.map((weight) => weight / total)
}

function balanced(weights: Float64Array): Float64Array {
  const mean = weights.reduce((sum, weight) => sum + weight) / weights.length
  return unitSum(weights.map((weight) => weight - mean))
}

/** A derivative across a Gaussian three times as long as it is wide, at six angles, two to a kernel. */
function oriented(sigma: number, derivative: (across: number) => number): PlanarKernel[] {
  const at = (step: number): Float64Array => {
    const cos = Math.cos((step * Math.PI) / 6)
    const sin = Math.sin((step * Math.PI) / 6)
    return balanced(
      sampledPlane(radii, (x, y) => {
        const along = (x * cos - y * sin) / (3 * sigma)
        const across = (x * sin + y * cos) / sigma
        return derivative(across) * Math.exp(-(along * along + across * across) / 2)
      }),
    )
  }
  return [0, 2, 4].map((step) => ({ re: at(step), im: at(step + 1) }))
}

function round(shape: (squared: number) => number): Float64Array {
  return sampledPlane(radii, (x, y) => {
    const squared = (x * x + y * y) / roundSigma ** 2
    return shape(squared) * Math.exp(-squared / 2)
  })
}

let bank: { readonly oriented: PlanarKernel[][]; readonly round: PlanarKernel } | undefined

export const mr8 = filter({
  id: 'mr8',
  version: 1,
  titles: [
    [/^mr([1-3])$/, 'edge filter MR$1'],
    [/^mr([4-6])$/, 'bar filter MR$1'],
    [/^mr7$/, 'Gaussian filter MR7'],
    [/^mr8$/, 'LoG filter MR8'],
  ],
  doc: "Varma and Zisserman's maximum response bank of 49 × 49 kernels. `mr1` to `mr3` are edges and `mr4` to `mr6` bars, at scales (1, 3), (2, 6) and (4, 12) pixels, each the largest absolute response of six angles. `mr7` is a Gaussian of sigma 10 and `mr8` its Laplacian.",
  params: z.strictObject({ plane, boundary }),
  names: () => Array.from({ length: 8 }, (_, n) => `mr${n + 1}`),
  reach: () => [...radii, 0],
  *apply(input, { boundary }) {
    bank ??= {
      oriented: [
        ...scales.map((sigma) => oriented(sigma, (across) => -across)),
        ...scales.map((sigma) => oriented(sigma, (across) => across * across - 1)),
      ],
      round: { re: unitSum(round(() => 1)), im: balanced(round((squared) => squared - 2)) },
    }
    const count = voxelCount(input.box)
    for (const kernels of bank.oriented) {
      const largest = new Float64Array(count)
      convolveSlices(input, kernels, radii, boundary, (_kernel, { re, im }, from, to, length) => {
        for (const end = to + length; to < end; to++, from++) {
          largest[to] = Math.max(largest[to], Math.abs(re[from]), Math.abs(im[from]))
        }
      })
      yield largest
    }
    const gaussian = new Float64Array(count)
    const laplacian = new Float64Array(count)
    convolveSlices(
      input,
      [bank.round],
      radii,
      boundary,
      (_kernel, { re, im }, from, to, length) => {
        gaussian.set(re.subarray(from, from + length), to)
        laplacian.set(im.subarray(from, from + length), to)
      },
    )
    yield gaussian
    yield laplacian
  },
})
