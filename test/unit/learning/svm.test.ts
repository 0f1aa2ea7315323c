import fc from 'fast-check'
import { expect, test } from 'vitest'
import { primalSolver } from '../../../main/engine/learning/svm/primal'
import { dualSolver, KernelMatrix } from '../../../main/engine/learning/svm/smo'
import { dot, range, transpose } from '../../../main/engine/learning/vectors'
import { Random } from '../../../main/engine/statistics/random'

const problems = fc.record({
  seed: fc.nat(),
  rows: fc.integer({ min: 24, max: 60 }),
  columns: fc.integer({ min: 1, max: 6 }),
  cost: fc.constantFrom(1e-5, 0.01, 1, 50),
  gap: fc.constantFrom(0, 1, 10),
  scale: fc.constantFrom(1e-3, 1),
  whole: fc.boolean(),
})

function problemOf({ seed, rows, columns, cost, gap, scale, whole }) {
  const random = new Random(seed)
  const bounds = Float64Array.from(range(rows), (row) =>
    row % 7 === 6 ? 0 : row % 2 ? cost : -cost,
  )
  const points = range(rows).map((row) =>
    Float64Array.from(range(columns), (column) => {
      const value = random.normal() + gap * (row % 2)
      return (whole ? Math.round(value) : value) * (column === 0 ? scale : 1)
    }),
  )
  const loss = (weights, intercept) =>
    points.reduce(
      (sum, point, row) =>
        sum +
        Math.abs(bounds[row]) *
          Math.max(1 - Math.sign(bounds[row]) * (dot(point, weights) + intercept), 0),
      dot(weights, weights) / 2,
    )
  return { points, bounds, loss }
}

test('the primal solver reaches a loss as low as the dual one', () => {
  fc.assert(
    fc.property(problems, (shape) => {
      const { points, bounds, loss } = problemOf(shape)
      const primal = primalSolver(points, shape.cost).solve(bounds, 1e-6)
      const dual = dualSolver(new KernelMatrix(points, dot)).solve(bounds, 1e-6)
      const weights = Float64Array.from(transpose(points, shape.columns), (column) =>
        dot(column, dual.weights),
      )
      expect(primal.converged).toBe(true)
      // Each row may miss its margin by the tolerance.
      expect(loss(primal.weights, primal.intercept)).toBeLessThan(
        loss(weights, dual.intercept) * (1 + 1e-6) + 1e-6 * shape.cost * shape.rows,
      )
    }),
    { seed: 1, numRuns: 40 },
  )
})

test('where any intercept in a range is as good, both solvers take the middle', () => {
  const points = [-2, -1, 1, 4].map((x) => Float64Array.of(x))
  const bounds = Float64Array.of(-0.01, -0.01, 0.01, 0.01)
  // Every row is at its bound, so w = 0.08, and the intercept may lie from -0.84 to 0.68.
  for (const solver of [primalSolver(points, 0.01), dualSolver(new KernelMatrix(points, dot))])
    expect(solver.solve(bounds, 1e-9).intercept).toBeCloseTo(-0.08, 9)
})

test('the primal solver leaves ill-conditioned problems to the dual one', () => {
  const points = [-2, -1, 1, 4].map((x) => Float64Array.of(1e4 * x))
  expect(primalSolver(points, 1)).toBeNull()
})
