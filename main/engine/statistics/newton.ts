import { multiply, quadraticForm, symmetricInverse } from './symmetric-inverse'

/** Coefficients, with the gradient and the information of the log likelihood there. */
export interface NewtonPoint {
  readonly beta: Float64Array
  readonly score: Float64Array
  readonly information: Float64Array
}

export interface NewtonFit<Point> {
  readonly point: Point
  /** Infinite for a column that is constant, or collinear with earlier ones. */
  readonly standardErrors: Float64Array
  /** The inverse of the information at the start. */
  readonly startInverse: ReturnType<typeof symmetricInverse>
  /** False if some coefficient has no finite value. */
  readonly converged: boolean
}

/**
 * Maximises a likelihood by Newton's method. `takeStep` gives the next point, or null if the step
 * cannot improve on the current one.
 */
export function maximiseLikelihood<Point extends NewtonPoint>(
  start: Point,
  takeStep: (from: Point, step: ArrayLike<number>) => Point | null,
  { maxSteps, tolerance }: { readonly maxSteps: number; readonly tolerance: number },
): NewtonFit<Point> {
  const size = start.beta.length
  const startInverse = symmetricInverse(start.information, size)
  let [point, inverse] = [start, startInverse]
  let converged = false
  for (let steps = 0; steps < maxSteps && !converged; steps++) {
    const step = multiply(inverse.values, point.score)
    // Measure the step with the starting information. The current one tends to 0 as a coefficient
    // diverges, which would look like convergence.
    converged = quadraticForm(start.information, step) < tolerance
    const next = takeStep(point, step)
    if (!next) break
    point = next
    inverse = symmetricInverse(point.information, size)
  }
  return {
    point,
    standardErrors: point.beta.map((_, j) => Math.sqrt(inverse.values[j * size + j]) || Infinity),
    startInverse,
    converged: converged && inverse.rank === startInverse.rank,
  }
}
