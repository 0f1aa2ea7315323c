import type { Vec3 } from '../../image/volume'

/** A filter's frequency response, which is even or odd along each axis. */
export interface Transfer {
  /** The gain at a frequency, each part of which is a fraction of the Nyquist frequency. */
  readonly gain: (x: number, y: number, z: number) => number
  /** With an odd number of these, the gain is to be multiplied by −i. */
  readonly oddAxes: readonly number[]
}

/** For each Fourier coefficient of an axis: where its gain is tabulated, and with what sign. */
interface Folded {
  readonly offsets: Int32Array
  readonly signs: Int8Array
}

/**
 * Frequencies run evenly from −π to π inclusive, in steps that are whole in these units. The IBSI
 * consensus values were made on that grid, and the usual one misses some of them.
 */
const stepOf = (n: number, length: number): number =>
  2 * ((n + (length >> 1)) % length) - (length - 1)

function fold(length: number, stride: number, isOdd: boolean): Folded {
  const steps = Int32Array.from({ length }, (_, n) => stepOf(n, length))
  return {
    offsets: steps.map((step) => stride * (Math.abs(step) >> 1)),
    signs: Int8Array.from(steps, (step) => (isOdd && step < 0 ? -1 : 1)),
  }
}

function positiveFrequencies(length: number): number[] {
  const unit = Math.max(1, length - 1)
  return Array.from({ length: (length + 1) >> 1 }, (_, n) => (2 * n + 1 - (length % 2)) / unit)
}

/** What to multiply the half spectrum of a real array by. The gain is evaluated in one octant only. */
export class Gains {
  readonly isOdd: boolean
  private readonly octant: Float64Array
  private readonly axes: readonly Folded[]

  constructor(
    private readonly size: Vec3,
    { gain, oddAxes }: Transfer,
  ) {
    const [xs, ys, zs] = size.map(positiveFrequencies)
    const octant = new Float64Array(xs.length * ys.length * zs.length)
    let at = 0
    for (const y of ys) for (const z of zs) for (const x of xs) octant[at++] = gain(x, y, z)
    const strides = [1, xs.length * zs.length, xs.length]
    this.octant = octant
    this.isOdd = oddAxes.length % 2 === 1
    this.axes = size.map((length, axis) => fold(length, strides[axis], oddAxes.includes(axis)))
  }

  /**
   * Writes the factors of coefficients 0 to `size[0] / 2` of one row. Each stands also for its
   * conjugate, whose gain differs a little, as the grid of an even length is not centred on 0.
   */
  writeRow(y: number, z: number, factors: Float64Array): void {
    const { size, octant, axes } = this
    const { offsets, signs } = axes[0]
    const otherY = (size[1] - y) % size[1]
    const otherZ = (size[2] - z) % size[2]
    const row = axes[1].offsets[y] + axes[2].offsets[z]
    const otherRow = axes[1].offsets[otherY] + axes[2].offsets[otherZ]
    const scale = 1 / (size[0] * size[1] * size[2])
    const own = scale * axes[1].signs[y] * axes[2].signs[z]
    const other = (this.isOdd ? -scale : scale) * axes[1].signs[otherY] * axes[2].signs[otherZ]
    for (let x = 0; x < factors.length; x++) {
      const otherX = x === 0 ? 0 : size[0] - x
      factors[x] = own * signs[x] * octant[row + offsets[x]]
      // The first and the middle column hold their own conjugates.
      if (otherX !== x) factors[x] += other * signs[otherX] * octant[otherRow + offsets[otherX]]
    }
    // On a grid of even length the mean lies just off frequency 0, but must still be removed.
    if (y === 0 && z === 0) factors[0] = 0
  }
}
