import { splineWeights } from '../image/spline'
import type { Vec3 } from '../image/volume'
import { type Deformation, fromIndices, inverse, movePoints } from './transform'

/** Takes points, stored as x, y and z in turn, through a deformation in place. */
export function deformer({
  lattice,
  displacementsMm,
}: Deformation): (points: Float64Array) => void {
  const toLattice = inverse(fromIndices(lattice))
  const controls = Float64Array.from(
    { length: 3 * displacementsMm[0].length },
    (_, at) => displacementsMm[at % 3][Math.floor(at / 3)],
  )
  return (points) => {
    const indices = points.slice()
    movePoints(toLattice, indices)
    displace(points, indices, controls, lattice.size)
  }
}

/** `indices` are the points' places in the lattice, and `controls` its x, y and z in turn. */
function displace(
  points: Float64Array,
  indices: Float64Array,
  controls: Float64Array,
  size: Vec3,
): void {
  const weights = new Float64Array(12)
  for (let at = 0; at < points.length; at += 3) {
    let corner = 0
    for (let axis = 2; axis >= 0; axis--) {
      // Past the lattice, the displacement at its edge carries on.
      const held = Math.min(Math.max(indices[at + axis], 1), size[axis] - 2)
      const span = Math.min(held | 0, size[axis] - 3)
      splineWeights(held - span, weights, 4 * axis)
      corner = corner * size[axis] + span - 1
    }
    const a = weights[0]
    const b = weights[1]
    const c = weights[2]
    const d = weights[3]
    let x = 0
    let y = 0
    let z = 0
    for (let k = 0; k < 4; k++) {
      for (let j = 0; j < 4; j++) {
        const n = 3 * (corner + size[0] * (j + size[1] * k))
        const weight = weights[4 + j] * weights[8 + k]
        x +=
          weight *
          (a * controls[n] + b * controls[n + 3] + c * controls[n + 6] + d * controls[n + 9])
        y +=
          weight *
          (a * controls[n + 1] + b * controls[n + 4] + c * controls[n + 7] + d * controls[n + 10])
        z +=
          weight *
          (a * controls[n + 2] + b * controls[n + 5] + c * controls[n + 8] + d * controls[n + 11])
      }
    }
    points[at] += x
    points[at + 1] += y
    points[at + 2] += z
  }
}
