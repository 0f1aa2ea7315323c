import { wholeBox } from '../image/box'
import type { Volume } from '../image/volume'
import { identity, type Kernel, sampled } from './linear/kernel'
import { convolve } from './linear/separable'

function gaussianKernel(sigmaVoxels: number): Kernel {
  const radius = Math.floor(4 * sigmaVoxels + 0.5)
  if (radius === 0) return identity
  const weights = sampled(radius, (x) => Math.exp(-0.5 * (x / sigmaVoxels) ** 2))
  const total = weights.reduce((sum, weight) => sum + weight)
  return weights.map((weight) => weight / total)
}

/** A Gaussian blur, cut off at four standard deviations, with the edge voxels continued. */
export function gaussianBlur(image: Volume, sigmaMm: number): Volume<Float64Array> {
  const { grid } = image
  const [x, y, z] = grid.spacingMm.map((mm) => gaussianKernel(sigmaMm / mm))
  return { grid, voxels: convolve({ image, box: wholeBox(grid) }, [x, y, z], 'nearest') }
}
