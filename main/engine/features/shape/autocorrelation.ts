// Moran's I and Geary's C sum over every pair of voxels, weighted by 1 / distance. Such a sum is a
// convolution, so Parseval's theorem gives it exactly from spectra: Σ f(a) w(a - b) g(b) is the mean
// over frequencies of W Re(F conj G). Each axis is padded so that no distance wraps round, and one
// frequency along z is held at a time.
import { Arena } from '../../filters/linear/arena'
import { type Complex, Fourier, quickLength } from '../../filters/linear/fourier'
import { type Grid, type Vec3 } from '../../image/volume'
import type { Distribution } from '../intensity/distribution'
import { boxRegion, type Region } from '../region'

export interface Autocorrelation {
  readonly moran: number
  readonly geary: number
}

/** Writes 1 / distance for each offset with no negative component; 0 from a voxel to itself. */
function writeWeights({ size, spacingMm: [sx, sy, sz] }: Grid, weights: Float64Array): void {
  for (let z = 0, at = 0; z < size[2]; z++) {
    for (let y = 0; y < size[1]; y++) {
      for (let x = 0; x < size[0]; x++, at++) {
        weights[at] = at > 0 ? 1 / Math.sqrt((x * sx) ** 2 + (y * sy) ** 2 + (z * sz) ** 2) : 0
      }
    }
  }
}

/** Continues the corner of a plane to the negative offsets, which wrap round. */
function mirror(values: Float64Array, [width, height]: Vec3, plane: Vec3): void {
  for (let y = 0; y < height; y++) {
    const row = y * plane[0]
    for (let x = 1; x < width; x++) values[row + plane[0] - x] = values[row + x]
    if (y > 0) values.copyWithin((plane[1] - y) * plane[0], row, row + plane[0])
  }
}

function weightedProduct(weights: Float64Array, a: Complex, b: Complex): number {
  let sum = 0
  for (let k = 0; k < weights.length; k++)
    sum += weights[k] * (a.re[k] * b.re[k] + a.im[k] * b.im[k])
  return sum
}

export function autocorrelationOf(
  region: Region,
  { values, mean, moments }: Distribution,
): Autocorrelation {
  const sd = Math.sqrt(moments.variance)
  if (sd === 0) return { moran: NaN, geary: NaN }
  const { size } = region.box
  const offsets = boxRegion(region.grid, region.box)
  const plane: Vec3 = [quickLength(2 * size[0] - 1), quickLength(2 * size[1] - 1), 1]
  const [arena, space, regionRuns, offsetRuns, factors, weights, ...arrays] = Arena.lease([
    Fourier.spaceFor(plane),
    region.runs.length / 2,
    offsets.runs.length / 2,
    size[2],
    offsets.voxelCount,
    ...new Array<number>(3).fill(values.length),
    ...new Array<number>(8).fill(plane[0] * plane[1]),
  ])
  const [powers, parts] = [arrays.slice(0, 3), arrays.slice(3)]
  new Int32Array(space.buffer, regionRuns.byteOffset).set(region.runs)
  new Int32Array(space.buffer, offsetRuns.byteOffset).set(offsets.runs)
  writeWeights(region.grid, weights)
  powers[0].fill(1)
  for (let n = 0; n < values.length; n++) {
    powers[1][n] = (values[n] - mean) / sd
    powers[2][n] = powers[1][n] * powers[1][n]
  }
  const project = (
    runs: Float64Array,
    field: Float64Array,
    to: Float64Array,
    factor: (z: number) => number,
  ): void => {
    for (let z = 0; z < size[2]; z++) factors[z] = factor(z)
    const addresses = [field, factors, to].map(({ byteOffset }) => byteOffset)
    arena.loops.project(
      runs.byteOffset,
      runs.byteOffset + runs.byteLength,
      ...addresses,
      8 * plane[0],
    )
  }
  const fourier = new Fourier(arena, plane, space)
  const [ones, linear, squared, kernel] = [0, 2, 4, 6].map((n) => ({
    re: parts[n],
    im: parts[n + 1],
  }))
  let [weight, product, square] = [0, 0, 0]
  for (let frequency = 0; frequency < size[2]; frequency++) {
    const angle = (2 * Math.PI * frequency) / (2 * size[2] - 1)
    for (const part of parts) part.fill(0)
    // The weights are even, so their component is real.
    project(offsetRuns, weights, kernel.re, (z) => (z === 0 ? 1 : 2 * Math.cos(angle * z)))
    mirror(kernel.re, size, plane)
    fourier.forward(kernel)
    for (const [n, spectrum] of [ones, linear, squared].entries()) {
      project(regionRuns, powers[n], spectrum.re, (z) => Math.cos(angle * z))
      project(regionRuns, powers[n], spectrum.im, (z) => -Math.sin(angle * z))
      fourier.forward(spectrum, size[1])
    }
    // The negative frequencies mirror these.
    const copies = frequency === 0 ? 1 : 2
    weight += copies * weightedProduct(kernel.re, ones, ones)
    product += copies * weightedProduct(kernel.re, linear, linear)
    square += copies * weightedProduct(kernel.re, squared, ones)
  }
  arena.release()
  return { moran: product / weight, geary: ((1 - 1 / values.length) * (square - product)) / weight }
}
