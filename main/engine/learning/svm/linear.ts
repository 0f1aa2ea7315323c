import { addProducts } from '../../statistics/products'
import { addScaled, centred, dot, shifted, transpose } from '../vectors'
import { solveInterior } from './interior-point'
import { KernelMatrix, solveDual } from './smo'
import type { Machine, SvmSolver } from './solver'

/** With fewer, solving for the rows' weights is usually quicker than solving for the columns'. */
const MIN_ROWS_PER_COLUMN = 4
/** The interior-point method's work grows with the cube of the shorter side. */
const LONGEST_SIDE = 2000

/** Orthonormal vectors that span the points, by the modified Gram-Schmidt process. */
function basisOf(points: readonly Float64Array[]): Float64Array[] {
  const basis: Float64Array[] = []
  for (const point of points) {
    const rest = point.slice()
    const whole = dot(rest, rest)
    let [before, after] = [Infinity, whole]
    // Where most of a vector has cancelled, what is left needs another pass to be orthogonal.
    while (after < before / 100 && after > 1e-28 * whole) {
      for (const unit of basis) addScaled(rest, -dot(unit, rest), unit)
      ;[before, after] = [after, dot(rest, rest)]
    }
    if (after > 1e-28 * whole) basis.push(shifted(rest, 0, Math.sqrt(after)))
  }
  return basis
}

function combination(
  vectors: readonly Float64Array[],
  shares: Float64Array,
  length: number,
): Float64Array {
  const total = new Float64Array(length)
  vectors.forEach((vector, i) => addScaled(total, shares[i], vector))
  return total
}

/** The weights lie in the span of the rows, so a wide table is solved in coordinates along that. */
function interiorSolver(points: readonly Float64Array[]): SvmSolver['solve'] {
  const size = points[0].length
  if (size <= points.length) return (bounds, tolerance) => solveInterior(points, bounds, tolerance)
  const basis = basisOf(points)
  const coordinates = points.map(() => new Float64Array(basis.length))
  addProducts(coordinates, points, transpose(basis, size))
  return (bounds, tolerance) => {
    const machine = solveInterior(coordinates, bounds, tolerance)
    return { ...machine, weights: combination(basis, machine.weights, size) }
  }
}

/**
 * A solver for the column weights. On a wide table, SMO is fastest if the classes separate easily,
 * but can be very slow otherwise. So SMO gets about the time that the interior-point method would
 * need.
 */
export function linearSolver(source: readonly Float64Array[], rowCount: number): SvmSolver {
  const { means, columns } = centred(source, rowCount)
  const points = transpose(columns, rowCount)
  const side = Math.min(rowCount, columns.length)
  let kernel =
    rowCount < MIN_ROWS_PER_COLUMN * columns.length ? new KernelMatrix(points, columns) : null
  let interior: SvmSolver['solve'] | undefined

  function solveCentred(bounds: Float64Array, tolerance: number): Machine {
    if (kernel) {
      const isOnlyWay = side > LONGEST_SIDE
      const dual = solveDual(kernel, bounds, tolerance, isOnlyWay ? undefined : side * side)
      const weights = combination(points, dual.weights, columns.length)
      // Columns in very different units make the kernel imprecise, so SMO's convergence is checked.
      const converged = dual.weights.every((weight, row) => {
        const error = Math.sign(bounds[row]) - dual.intercept - dot(weights, points[row])
        const limit = error > 0 ? Math.max(bounds[row], 0) : Math.min(bounds[row], 0)
        return weight === limit || Math.abs(error) <= tolerance
      })
      if (converged || isOnlyWay) return { weights, intercept: dual.intercept, converged }
      kernel = null
    }
    return (interior ??= interiorSolver(points))(bounds, tolerance)
  }

  return {
    solve(bounds, tolerance) {
      const machine = solveCentred(bounds, tolerance)
      return { ...machine, intercept: machine.intercept - dot(means, machine.weights) }
    },
    decide: ({ weights, intercept }, row) =>
      intercept + dot(weights, means) + dot(weights, points[row]),
  }
}
