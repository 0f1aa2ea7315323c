import { sum } from '../../statistics/descriptive'
import { multiply, symmetricInverse } from '../../statistics/symmetric-inverse'
import { addScaled, dot, range } from '../vectors'

const MEMORY = 4
const ones = new Float64Array(MEMORY).fill(1)

/** Anderson's extrapolation of a slowly converging sequence (Bertrand and Massias, 2021). */
export class Acceleration {
  private points: Float64Array[] = []
  private steps: Float64Array[] = []
  private count = 0
  private store = new Float64Array(0)

  restart(point: Float64Array): void {
    if (this.points.at(0)?.length !== point.length) {
      if (this.store.length < (2 * MEMORY + 1) * point.length)
        this.store = new Float64Array(4 * MEMORY * point.length)
      this.points = range(2 * MEMORY + 1).map((i) =>
        this.store.subarray(i * point.length, (i + 1) * point.length),
      )
      this.steps = this.points.splice(MEMORY + 1)
    }
    this.points[0].set(point)
    this.count = 0
  }

  /** Records the next point. Once there are enough, writes their likely limit and returns true. */
  propose(point: Float64Array, limit: Float64Array): boolean {
    const { points, steps } = this
    steps[this.count].set(point)
    addScaled(steps[this.count], -1, points[this.count])
    points[++this.count].set(point)
    if (this.count < MEMORY) return false
    const products = new Float64Array(MEMORY * MEMORY)
    for (let a = 0; a < MEMORY; a++) {
      for (let b = 0; b <= a; b++) products[a * MEMORY + b] = dot(steps[a], steps[b])
      products[a * MEMORY + a] *= 1 + 1e-9
    }
    const shares = multiply(symmetricInverse(products, MEMORY).values, ones)
    const total = sum(shares)
    limit.fill(0)
    shares.forEach((share, i) => addScaled(limit, share / total, points[i + 1]))
    // A coefficient that the last sweep left at zero stays there, and none crosses zero.
    for (let j = 0; j < limit.length; j++) if (!(limit[j] * point[j] > 0)) limit[j] = 0
    return true
  }
}
