import { addScaled, dot, shifted } from './vectors'

const MEMORY = 10
const MOST_HALVINGS = 40

/** Returns the value at `point`, and writes its gradient. */
type Objective = (point: Float64Array, gradient: Float64Array) => number

interface Change {
  readonly step: Float64Array
  readonly turn: Float64Array
  readonly product: number
}

function direction(gradient: Float64Array, changes: readonly Change[]): Float64Array {
  const result = shifted(gradient, 0, -1)
  const shares = changes.map(({ step, turn, product }) => {
    const share = dot(step, result) / product
    addScaled(result, -share, turn)
    return share
  })
  const latest = changes.at(0)
  const scale = latest
    ? latest.product / dot(latest.turn, latest.turn)
    : 1 / Math.max(Math.sqrt(dot(gradient, gradient)), 1)
  for (let i = 0; i < result.length; i++) result[i] *= scale
  for (let i = changes.length - 1; i >= 0; i--) {
    const { step, turn, product } = changes[i]
    addScaled(result, shares[i] - dot(turn, result) / product, step)
  }
  return result
}

/** Limited-memory BFGS with backtracking. Stops when no slope exceeds `tolerance`, or no step gains. */
export function minimise(
  objective: Objective,
  start: Float64Array,
  iterations: number,
  tolerance: number,
): Float64Array {
  let [point, gradient] = [start, new Float64Array(start.length)]
  let value = objective(point, gradient)
  let changes: Change[] = []
  for (let i = 0; i < iterations && gradient.some((slope) => Math.abs(slope) > tolerance); i++) {
    const step = direction(gradient, changes)
    const [next, nextGradient] = [point.slice(), gradient.slice()]
    for (let halvings = 0; ; halvings++) {
      if (halvings === MOST_HALVINGS) return point
      next.set(point)
      addScaled(next, 1, step)
      const nextValue = objective(next, nextGradient)
      if (nextValue <= value + 1e-4 * dot(gradient, step)) {
        // Rounding hides any further gain, as it can in a sum over thousands of rows.
        if (halvings > 0 && nextValue === value) return point
        value = nextValue
        break
      }
      for (let j = 0; j < step.length; j++) step[j] /= 2
    }
    const turn = nextGradient.slice()
    addScaled(turn, -1, gradient)
    const product = dot(step, turn)
    changes = product > 0 ? [{ step, turn, product }, ...changes.slice(0, MEMORY - 1)] : []
    ;[point, gradient] = [next, nextGradient]
  }
  return point
}
