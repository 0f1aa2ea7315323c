import { base64 } from '../../../wasm/kernels/built/quasi-newton'
import { memoryOf } from '../kernel'

const MEMORY = 10
const MAX_HALVINGS = 40

/** Returns the value at `point`, and writes its gradient. It must not call `minimise` itself. */
type Objective = (point: Float64Array, gradient: Float64Array) => number

/** What wasm/kernels/quasi-newton.ts exports. Vectors are given by their addresses. */
interface Kernel {
  dot(a: number, b: number, bytes: number): number
  combine(
    target: number,
    ofA: number,
    a: number,
    ofB: number,
    b: number,
    probe: number,
    bytes: number,
  ): number
}

const memoryFor = memoryOf<Kernel>(base64)

/** A step that was taken, and how the gradient changed over it. */
interface Change {
  readonly step: number
  readonly turn: number
  /** The dot product of the two. */
  product: number
  /** How much of `turn` the first loop of the recursion took away. */
  share: number
}

/**
 * Writes the quasi-Newton step to `target`, by Nocedal's two loops over the latest changes, newest
 * first. Returns the objective's slope along it. Each pass also takes the product that the next needs.
 */
function findStep(
  kernel: Kernel,
  size: number,
  target: number,
  gradient: number,
  changes: readonly Change[],
): number {
  if (changes.length === 0) {
    const scale = 1 / Math.max(Math.sqrt(kernel.dot(gradient, gradient, size)), 1)
    return kernel.combine(target, -scale, gradient, 0, gradient, gradient, size)
  }
  const [latest] = changes
  const scale = latest.product / kernel.dot(latest.turn, latest.turn, size)
  let product = kernel.combine(target, -1, gradient, 0, gradient, latest.step, size)
  for (let n = 0; n < changes.length; n++) {
    const change = changes[n]
    change.share = product / change.product
    const isOldest = n === changes.length - 1
    const gain = isOldest ? scale : 1
    const probe = isOldest ? change.turn : changes[n + 1].step
    product = kernel.combine(target, gain, target, -gain * change.share, change.turn, probe, size)
  }
  for (let n = changes.length - 1; n >= 0; n--) {
    const change = changes[n]
    const factor = change.share - product / change.product
    const probe = n > 0 ? changes[n - 1].turn : gradient
    product = kernel.combine(target, 1, target, factor, change.step, probe, size)
  }
  return product
}

/** Whether any of the slopes from `start` up to `end` is steeper than `tolerance`. */
export function exceeds(
  gradient: Float64Array,
  tolerance: number,
  start = 0,
  end = gradient.length,
): boolean {
  for (let i = start; i < end; i++) if (Math.abs(gradient[i]) > tolerance) return true
  return false
}

/**
 * Limited-memory BFGS with backtracking. Stops when no slope exceeds `tolerance`, or no step gains.
 * The tolerance may also be a function that says whether a gradient is still too steep.
 */
export function minimise(
  objective: Objective,
  start: Float64Array,
  iterations: number,
  tolerance: number | ((gradient: Float64Array) => boolean),
): Float64Array {
  const isSteep =
    typeof tolerance === 'number'
      ? (gradient: Float64Array) => exceeds(gradient, tolerance)
      : tolerance
  const padded = 4 * Math.ceil(start.length / 4)
  const size = 8 * padded
  const { kernel, floats } = memoryFor(size * (4 + 2 * (MEMORY + 1)))
  const vector = (): Float64Array => floats(padded).subarray(0, start.length)
  let here = { point: vector(), gradient: vector() }
  let next = { point: vector(), gradient: vector() }
  const history = floats(2 * (MEMORY + 1) * padded).byteOffset
  const changes: Change[] = []
  here.point.set(start)
  let value = objective(here.point, here.gradient)
  for (let i = 0; i < iterations && isSteep(here.gradient); i++) {
    // The history is a ring, with one more place than is remembered.
    const step = history + 2 * size * (i % (MEMORY + 1))
    const turn = step + size
    const gradient = here.gradient.byteOffset
    let slope = findStep(kernel, size, step, gradient, changes)
    for (let halvings = 0; ; halvings++) {
      if (halvings === MAX_HALVINGS) return here.point.slice()
      kernel.combine(next.point.byteOffset, 1, here.point.byteOffset, 1, step, step, size)
      const nextValue = objective(next.point, next.gradient)
      if (nextValue <= value + 1e-4 * slope) {
        // Rounding hides any further gain, as it can in a sum over thousands of rows.
        if (halvings > 0 && nextValue === value) return here.point.slice()
        value = nextValue
        break
      }
      slope = kernel.combine(step, 0.5, step, 0, step, gradient, size)
    }
    const product = kernel.combine(turn, 1, next.gradient.byteOffset, -1, gradient, step, size)
    changes.unshift({ step, turn, product, share: 0 })
    changes.length = product > 0 ? Math.min(changes.length, MEMORY) : 0
    ;[here, next] = [next, here]
  }
  return here.point.slice()
}
