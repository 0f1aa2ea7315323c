import { type Mat3, type Vec3, vec3 } from '../../image/volume'

export function minus(a: Vec3, b: Vec3): Vec3 {
  return [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

export function mean(points: readonly Vec3[]): Vec3 {
  return vec3((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length)
}

/** The eigenvalues of a covariance matrix, greatest first, by Jacobi's rotations. */
export function principalVariances(covariance: Mat3): Vec3 {
  const diagonal = [covariance[0], covariance[4], covariance[8]]
  // Entry n couples the two axes other than n.
  const coupling = [covariance[5], covariance[2], covariance[1]]
  for (let turn = 0; turn < 30; turn++) {
    const [r, p, q] = vec3((n) => (turn + n) % 3)
    if (coupling[r] === 0) continue
    const ratio = (diagonal[q] - diagonal[p]) / (2 * coupling[r])
    const tangent = (ratio < 0 ? -1 : 1) / (Math.abs(ratio) + Math.hypot(ratio, 1))
    const cosine = 1 / Math.hypot(tangent, 1)
    const [withP, withQ] = [coupling[q], coupling[p]]
    diagonal[p] -= tangent * coupling[r]
    diagonal[q] += tangent * coupling[r]
    coupling[r] = 0
    coupling[q] = cosine * (withP - tangent * withQ)
    coupling[p] = cosine * (withQ + tangent * withP)
  }
  diagonal.sort((a, b) => b - a)
  // In a flat region the last variance is only rounding error, so it is set to 0.
  return vec3((n) => (diagonal[n] > 1e-13 * diagonal[0] ? diagonal[n] : 0))
}
