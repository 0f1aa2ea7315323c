// Moran's I and Geary's C sum over every pair of voxels, weighted by 1 / distance. Such a sum is a
// convolution, so Parseval's theorem gives it exactly from spectra: Σ f(a) w(a - b) g(b) is the mean
// over frequencies of W Re(F conj G). Each axis is padded so that no distance wraps round, and one
// frequency along z is held at a time.
import { Arena } from '../../filters/linear/arena'
import { type Complex, Fourier, quickLength } from '../../filters/linear/fourier'
import { type Vec3, voxelCount } from '../../image/volume'
import type { Distribution } from '../intensity/distribution'
import type { Region } from '../region'

export interface Autocorrelation {
  readonly moran: number
  readonly geary: number
}

/** 1 / distance for each offset with no negative component; 0 from a voxel to itself. */
function inverseDistances({ grid }: Region): Float64Array {
  const [sx, sy, sz] = grid.spacingMm
  const weights = new Float64Array(voxelCount(grid))
  for (let z = 0, at = 0; z < grid.size[2]; z++) {
    for (let y = 0; y < grid.size[1]; y++) {
      for (let x = 0; x < grid.size[0]; x++, at++) {
        if (at > 0) weights[at] = 1 / Math.sqrt((x * sx) ** 2 + (y * sy) ** 2 + (z * sz) ** 2)
      }
    }
  }
  return weights
}

/** The weights' component at an angle per slice. They are even, so it is real and mirrored in x and y. */
function projectWeights(
  weights: Float64Array,
  [width, height, depth]: Vec3,
  angle: number,
  plane: Vec3,
  re: Float64Array,
): void {
  for (let z = 0, at = 0; z < depth; z++) {
    const factor = z === 0 ? 1 : 2 * Math.cos(angle * z)
    for (let row = 0; row < height * plane[0]; row += plane[0]) {
      for (let x = 0; x < width; x++) re[row + x] += factor * weights[at++]
    }
  }
  for (let y = 0; y < height; y++) {
    const row = y * plane[0]
    for (let x = 1; x < width; x++) re[row + plane[0] - x] = re[row + x]
    if (y > 0) re.copyWithin((plane[1] - y) * plane[0], row, row + plane[0])
  }
}

/** The same component of values at a region's voxels. */
function projectValues(
  { runs }: Region,
  values: Float64Array,
  angle: number,
  rowLength: number,
  { re, im }: Complex,
): void {
  for (let n = 0, at = 0; n < runs.length; n += 4) {
    const cosine = Math.cos(angle * runs[n + 2])
    const sine = -Math.sin(angle * runs[n + 2])
    const first = runs[n] + rowLength * runs[n + 1]
    for (let to = first; to < first + runs[n + 3]; to++, at++) {
      re[to] += cosine * values[at]
      im[to] += sine * values[at]
    }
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
  const scores = values.map((value) => (value - mean) / sd)
  const fields = [scores.map(() => 1), scores, scores.map((score) => score * score)]
  const weights = inverseDistances(region)
  const { size } = region.box
  const plane: Vec3 = [quickLength(2 * size[0] - 1), quickLength(2 * size[1] - 1), 1]
  const [arena, space, ...parts] = Arena.lease([
    Fourier.spaceFor(plane),
    ...new Array<number>(8).fill(plane[0] * plane[1]),
  ])
  const fourier = new Fourier(arena, plane, space)
  const [ones, linear, squared, kernel] = [0, 2, 4, 6].map((n) => ({
    re: parts[n],
    im: parts[n + 1],
  }))
  let [weight, product, square] = [0, 0, 0]
  for (let frequency = 0; frequency < size[2]; frequency++) {
    const angle = (2 * Math.PI * frequency) / (2 * size[2] - 1)
    for (const part of parts) part.fill(0)
    projectWeights(weights, size, angle, plane, kernel.re)
    fourier.forward(kernel)
    for (const [n, spectrum] of [ones, linear, squared].entries()) {
      projectValues(region, fields[n], angle, plane[0], spectrum)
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
