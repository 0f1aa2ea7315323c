import type { Column } from '../dataset'
import { rowSpan } from '../row-span'
import { addScaled, range, vectors } from '../vectors'
import { Design } from './design'
import type { Loss } from './losses'
import { Solver } from './solver'

/** With more rows than this, rotating the features can cost more than it saves. */
const MOST_ROWS = 150

function solveRidge(
  design: Design,
  loss: Loss,
  weights: Float64Array,
  penalty: number,
  tolerance: number,
): Float64Array[] {
  const solver = new Solver(design, loss, weights, 0)
  solver.approachRidge(penalty)
  solver.solve(penalty, tolerance)
  return solver.coefficients
}

/**
 * The coefficients of a ridge penalty, by output and then by column of the design. With few rows, the
 * features are first rotated into the span of the rows. There they are fewer and less correlated, so
 * the solver needs fewer and cheaper steps. This overwrites the design's columns.
 */
export function ridgeCoefficients(
  design: Design,
  loss: Loss,
  weights: Float64Array,
  penalty: number,
  tolerance: number,
): Float64Array[] {
  const { columns, rowCount } = design
  const [features, covariates] = ['feature', 'covariate'].map((role) =>
    range(columns.length).filter((j) => columns[j].role === role),
  )
  if (rowCount > MOST_ROWS) return solveRidge(design, loss, weights, penalty, tolerance)

  const { axes, coordinates } = rowSpan(
    features.map((j) => design.standardised(j)),
    rowCount,
  )
  const rotated = coordinates.map((values): Column => ({ name: '', role: 'feature', values }))
  const smaller = new Design([...rotated, ...covariates.map((j) => columns[j])], rowCount, {
    scalesFeatures: false,
  })
  const unrotated = [...covariates, design.count - 1]
  const coefficients = vectors(loss.outputs, design.count)
  solveRidge(smaller, loss, weights, penalty, tolerance).forEach((solved, output) => {
    const ofFeatures = new Float64Array(features.length)
    axes.forEach((axis, k) => addScaled(ofFeatures, solved[k], axis))
    features.forEach((j, k) => (coefficients[output][j] = ofFeatures[k]))
    unrotated.forEach((j, k) => (coefficients[output][j] = solved[axes.length + k]))
  })
  return coefficients
}
