import * as z from 'zod'
import type { Boundary } from '../../image/boundary'
import { type Vec3, vec3 } from '../../image/volume'
import { filter, type FilterInput } from '../filter'
import { identity, type Kernel, sampled } from '../linear/kernel'
import { pool } from '../linear/pooling'
import { convolveEach, type Separable } from '../linear/separable'
import { cutoffSigmas, sigmasMm, spatial, spelt } from '../params'

interface Shape {
  readonly cutoffSigmas: number
  readonly dimensions: number
}

function radii(sigmaMm: number, { cutoffSigmas, dimensions }: Shape, spacingMm: Vec3): Vec3 {
  return vec3((axis) =>
    axis < dimensions ? Math.max(1, Math.round((cutoffSigmas * sigmaMm) / spacingMm[axis])) : 0,
  )
}

/** Below this sigma, in voxels, a sampled Gaussian no longer sums to 1, nor its derivative to 0. */
const minSampledSigma = 0.8

/** A Gaussian and its second derivative per voxel. */
function gaussianPair(sigma: number, radius: number): [Kernel, Kernel] {
  const weighted = (weights: Kernel, factor: (square: number) => number): Kernel =>
    weights.map((weight, n) => weight * factor((n - radius) ** 2))
  // The floor only keeps the weights beside the centre from underflowing to 0.
  const bell = sampled(radius, (x) => Math.exp(-0.5 * (x / Math.max(sigma, 0.1)) ** 2))
  if (sigma >= minSampledSigma) {
    const smooth = weighted(bell, () => 1 / (Math.sqrt(2 * Math.PI) * sigma))
    return [smooth, weighted(smooth, (square) => (square - sigma ** 2) / sigma ** 4)]
  }
  // Uses the sampled kernel's moments instead of the Gaussian's, so that a constant gives 0 and x²
  // gives 2.
  const [total, second, fourth] = [0, 1, 2].map((power) =>
    weighted(bell, (square) => square ** power).reduce((sum, weight) => sum + weight),
  )
  const variance = second / total
  return [
    weighted(bell, () => 1 / total),
    weighted(bell, (square) => (2 * (square - variance)) / (fourth - second * variance)),
  ]
}

/**
 * The kernel is a sum of separable terms, one an axis. IBSI takes derivatives per voxel; where
 * voxels are not cubes, they are taken per shortest side, so that the kernel stays round in mm.
 */
export function laplacianOfGaussian(
  input: FilterInput,
  sigmaMm: number,
  shape: Shape & { boundary: Boundary },
): Float64Array {
  const { spacingMm } = input.image.grid
  const radius = radii(sigmaMm, shape, spacingMm)
  const unitMm = Math.min(...spacingMm.slice(0, shape.dimensions))
  const kernel = (axis: number, derivative: boolean): Kernel => {
    if (axis >= shape.dimensions) return identity
    const [smooth, curved] = gaussianPair(sigmaMm / spacingMm[axis], radius[axis])
    return derivative ? curved.map((weight) => weight * (unitMm / spacingMm[axis]) ** 2) : smooth
  }
  const terms = [0, 1, 2]
    .slice(0, shape.dimensions)
    .map((along): Separable => [
      kernel(0, along === 0),
      kernel(1, along === 1),
      kernel(2, along === 2),
    ])
  return pool(convolveEach(input, terms, shape.boundary), 'sum')
}

export const log = filter({
  id: 'log',
  version: 1,
  titles: [
    [/^log-([\d.]+)mm-3D$/, 'LoG $1 mm'],
    [/^log-([\d.]+)mm-2D$/, 'LoG $1 mm 2D'],
  ],
  doc: 'The Laplacian of a Gaussian, as IBSI defines it. It finds blobs and edges of one size. If sigma is under 0.8 voxels along an axis, the kernel is corrected so that uniform tissue gives no response.',
  params: z.strictObject({ sigmaMm: sigmasMm, cutoffSigmas, ...spatial }),
  names: ({ sigmaMm, dimensions }) =>
    sigmaMm.map((sigma) => `log-${spelt(sigma)}mm-${dimensions}D`),
  reach: (params, spacingMm) => radii(Math.max(...params.sigmaMm), params, spacingMm),
  *apply(input, params) {
    for (const sigmaMm of params.sigmaMm) yield laplacianOfGaussian(input, sigmaMm, params)
  },
})
