import { aroundAxis } from './block'
import type { Vec3 } from './volume'

const pole = Math.sqrt(3) - 2

/** Past this many voxels, a value's part in a spline coefficient is below float64 rounding. */
export const splineReachVoxels = 28

/**
 * Turns samples into cubic B-spline coefficients along one axis, in place, with the ends reflected
 * (Unser, "Splines: a perfect fit for signal and image processing", 1999).
 */
export function toSplineCoefficients(values: Float64Array, size: Vec3, axis: number): void {
  const { inner, length, outer } = aroundAxis(size, axis)
  if (length === 1) return
  const period = 2 * length - 2
  const terms = Math.min(period, splineReachVoxels)
  const startGain = 6 / (1 - pole ** period)
  for (let first = 0; first < outer * length * inner; first += length * inner) {
    const last = first + (length - 1) * inner
    for (let at = first; at < first + inner; at++) {
      let sum = 0
      for (let n = 0, power = 1; n < terms; n++, power *= pole) {
        sum += power * values[at + inner * (n < length ? n : period - n)]
      }
      values[at] = sum * startGain
    }
    for (let at = first + inner; at < last + inner; at++) {
      values[at] = 6 * values[at] + pole * values[at - inner]
    }
    for (let at = last; at < last + inner; at++) {
      values[at] = (pole / (pole * pole - 1)) * (values[at] + pole * values[at - inner])
    }
    for (let at = last - 1; at >= first; at--) values[at] = pole * (values[at + inner] - values[at])
  }
}

/** Writes the weights of the four coefficients around a position, `t` past the second of them. */
export function splineWeights(t: number, weights: Float64Array, at: number): void {
  const u = 1 - t
  weights[at] = (u * u * u) / 6
  weights[at + 1] = (t * t * (t - 2) * 3 + 4) / 6
  weights[at + 2] = (u * u * (u - 2) * 3 + 4) / 6
  weights[at + 3] = (t * t * t) / 6
}
