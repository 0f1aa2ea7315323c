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
    axis < dimensions ? Math.floor((cutoffSigmas * sigmaMm) / spacingMm[axis] + 0.5) : 0,
  )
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
  const sigmaInUnits = sigmaMm / Math.min(...spacingMm.slice(0, shape.dimensions))
  const kernel = (axis: number, curved: boolean): Kernel => {
    if (axis >= shape.dimensions) return identity
    const sigma = sigmaMm / spacingMm[axis]
    return sampled(radius[axis], (x) => {
      const gaussian = Math.exp(-0.5 * (x / sigma) ** 2) / (Math.sqrt(2 * Math.PI) * sigma)
      return curved ? (gaussian * ((x / sigma) ** 2 - 1)) / sigmaInUnits ** 2 : gaussian
    })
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
  doc: 'The Laplacian of a Gaussian, as IBSI defines it: blobs and edges at a scale. Sigma should be at least the longest side of a voxel, so resample thick slices or filter in 2D.',
  params: z.strictObject({ sigmaMm: sigmasMm, cutoffSigmas, ...spatial }),
  names: ({ sigmaMm, dimensions }) =>
    sigmaMm.map((sigma) => `log-${spelt(sigma)}mm-${dimensions}D`),
  reach: (params, spacingMm) => radii(Math.max(...params.sigmaMm), params, spacingMm),
  *apply(input, params) {
    for (const sigmaMm of params.sigmaMm) yield laplacianOfGaussian(input, sigmaMm, params)
  },
})
