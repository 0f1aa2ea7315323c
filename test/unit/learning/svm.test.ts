import fc from 'fast-check'
import { expect, test } from 'vitest'
import { solveInterior } from '../../../main/engine/learning/svm/interior-point'
import { linearSolver } from '../../../main/engine/learning/svm/linear'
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

const dualOf = (points) => dualSolver(new KernelMatrix(points, transpose(points, points[0].length)))

test('the interior-point method reaches a loss as low as SMO', () => {
  fc.assert(
    fc.property(problems, (shape) => {
      const { points, bounds, loss } = problemOf(shape)
      const primal = solveInterior(points, bounds, 1e-6)
      const dual = dualOf(points).solve(bounds, 1e-6)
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
  expect(solveInterior(points, bounds, 1e-9).intercept).toBeCloseTo(-0.08, 9)
  expect(dualOf(points).solve(bounds, 1e-9).intercept).toBeCloseTo(-0.08, 9)
})

test.each([1e-3, 1, 1e4, 1e9])('the widest margin is found in units of %d', (unit) => {
  const points = [-2, -1, 3, 4].map((x) => Float64Array.of(unit * x))
  const { weights, intercept, converged } = solveInterior(
    points,
    Float64Array.of(-1e6, -1e6, 1e6, 1e6),
    1e-3,
  )
  expect(converged).toBe(true)
  expect(weights[0] * unit).toBeCloseTo(0.5, 6)
  expect(intercept).toBeCloseTo(-0.5, 6)
})

test('no nearby machine has a lower loss, on any shape, cost and mixture of units', () => {
  const hard = fc.record({
    seed: fc.nat(),
    rows: fc.integer({ min: 4, max: 60 }),
    columns: fc.integer({ min: 1, max: 90 }),
    cost: fc.constantFrom(1e-4, 1, 1e6),
    gap: fc.constantFrom(0, 1),
    scale: fc.constantFrom(1e-6, 1, 1e4, 1e9),
    whole: fc.boolean(),
  })
  fc.assert(
    fc.property(hard, (shape) => {
      const { points, bounds, loss } = problemOf(shape)
      const columns = transpose(points, shape.columns)
      const { weights, intercept, converged } = linearSolver(columns, shape.rows).solve(
        bounds,
        1e-8,
      )
      expect(converged).toBe(true)
      // Each row may miss its margin by the tolerance.
      const least = loss(weights, intercept) * (1 - 1e-6) - 1e-8 * shape.cost * shape.rows
      const random = new Random(1)
      for (const reach of [1, 1e-1, 1e-2, 1e-3, -1e-1, -1e-2]) {
        expect(
          loss(
            weights.map((w) => w * (1 + reach)),
            intercept * (1 + reach),
          ),
        ).toBeGreaterThan(least)
        expect(
          loss(
            weights.map((w) => w * (1 + reach * random.normal())),
            intercept,
          ),
        ).toBeGreaterThan(least)
      }
    }),
    { seed: 1, numRuns: 100 },
  )
})
