// Moran's I and Geary's C sum over every pair of voxels, weighted by 1 / distance. Such a sum is a
// convolution, so Parseval's theorem gives it exactly from spectra: Σ f(a) w(a - b) g(b) is the mean
// over frequencies of W Re(F conj G). One plane of frequencies is held at a time.
import FFT from 'fft.js'
import { type Vec3, vec3 } from '../../image/volume'
import type { Distribution } from '../intensity/distribution'
import type { Region } from '../region'

export interface Autocorrelation {
  readonly moran: number
  readonly geary: number
}

/** Transforms along one axis, padded so that no distance wraps round. */
class Axis {
  readonly length: number
  readonly input: Float64Array
  readonly output: Float64Array
  private readonly fft: FFT

  constructor(voxels: number) {
    this.length = Math.max(2, 2 ** Math.ceil(Math.log2(Math.max(2 * voxels - 2, 1))))
    this.fft = new FFT(this.length)
    this.input = new Float64Array(2 * this.length)
    this.output = new Float64Array(2 * this.length)
  }

  /** The spectrum of `count` complex values, `stride` apart; `even` mirrors them about the first. */
  transform(
    source: Float64Array,
    first: number,
    stride: number,
    count: number,
    even: boolean,
  ): Float64Array {
    const input = this.input.fill(0)
    for (let n = 0; n < count; n++) {
      input[2 * n] = source[2 * (first + n * stride)]
      input[2 * n + 1] = source[2 * (first + n * stride) + 1]
    }
    for (let n = 1; even && n < count; n++) input[2 * (this.length - n)] = input[2 * n]
    this.fft.transform(this.output, input)
    return this.output
  }
}

/** A real field's spectrum, one frequency along x at a time. `fillRow` writes a row's real parts. */
function spectrumOf(
  size: Vec3,
  [alongX, alongY, alongZ]: readonly Axis[],
  even: boolean,
  fillRow: (row: Float64Array, y: number, z: number) => void,
): (kx: number) => Float64Array {
  const [width, height, depth] = size
  const rows = height * depth
  const byX = new Float64Array(2 * rows * (alongX.length / 2 + 1))
  const row = new Float64Array(2 * width)
  for (let n = 0; n < rows; n++) {
    fillRow(row.fill(0), n % height, Math.floor(n / height))
    const line = alongX.transform(row, 0, 1, width, even)
    for (let kx = 0; kx <= alongX.length / 2; kx++) {
      byX[2 * (kx * rows + n)] = line[2 * kx]
      byX[2 * (kx * rows + n) + 1] = line[2 * kx + 1]
    }
  }
  const byY = new Float64Array(2 * alongY.length * depth)
  const plane = new Float64Array(2 * alongY.length * alongZ.length)
  return (kx) => {
    for (let z = 0; z < depth; z++) {
      byY.set(alongY.transform(byX, kx * rows + z * height, 1, height, even), 2 * z * alongY.length)
    }
    for (let ky = 0; ky < alongY.length; ky++) {
      plane.set(alongZ.transform(byY, ky, alongY.length, depth, even), 2 * ky * alongZ.length)
    }
    return plane
  }
}

export function autocorrelationOf(region: Region, distribution: Distribution): Autocorrelation {
  const { runs, box, grid, voxelCount } = region
  const { values, mean, moments } = distribution
  const axes = box.size.map((voxels) => new Axis(voxels))
  const sd = Math.sqrt(moments.variance)
  if (sd === 0) return { moran: NaN, geary: NaN }
  const [ones, scores, squares] = [0, 1, 2].map((power) => {
    let [n, at] = [0, 0]
    return spectrumOf(box.size, axes, false, (row, y, z) => {
      for (; runs[n + 1] === y && runs[n + 2] === z; n += 4) {
        for (let x = runs[n]; x < runs[n] + runs[n + 3]; x++)
          row[2 * x] = ((values[at++] - mean) / sd) ** power
      }
    })
  })
  const weights = spectrumOf(box.size, axes, true, (row, y, z) => {
    const [sx, yMm, zMm] = vec3((axis) => [1, y, z][axis] * grid.spacingMm[axis])
    for (let x = y + z === 0 ? 1 : 0; x < box.size[0]; x++) {
      row[2 * x] = 1 / Math.sqrt((x * sx) ** 2 + yMm ** 2 + zMm ** 2)
    }
  })
  let [weight, product, square] = [0, 0, 0]
  const highest = axes[0].length / 2
  for (let kx = 0; kx <= highest; kx++) {
    const [w, m, d, q] = [weights(kx), ones(kx), scores(kx), squares(kx)]
    // The negative frequencies along x mirror these.
    const copies = kx === 0 || kx === highest ? 1 : 2
    for (let k = 0; k < w.length; k += 2) {
      weight += copies * w[k] * (m[k] * m[k] + m[k + 1] * m[k + 1])
      product += copies * w[k] * (d[k] * d[k] + d[k + 1] * d[k + 1])
      square += copies * w[k] * (q[k] * m[k] + q[k + 1] * m[k + 1])
    }
  }
  return {
    moran: product / weight,
    geary: (((voxelCount - 1) / voxelCount) * (square - product)) / weight,
  }
}
