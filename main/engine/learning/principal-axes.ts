import { EigenvalueDecomposition } from 'ml-matrix'
import * as z from 'zod'
import { InputError } from '../input-error'
import { sum } from '../statistics/descriptive'
import { addScaled, descending, dot, moments, transpose } from './vectors'

const LARGEST_SIDE = 2000
const NEGLIGIBLE = 1e-12

export interface Axis {
  /** The sum of the squared scores along it. */
  readonly squares: number
  /** Of length 1, with the largest positive. */
  readonly loadings: Float64Array
}

function eigenpairs(sides: readonly Float64Array[]): Axis[] {
  const products = sides.map(() => new Float64Array(sides.length))
  for (let a = 0; a < sides.length; a++)
    for (let b = 0; b <= a; b++) products[a][b] = products[b][a] = dot(sides[a], sides[b])
  const { realEigenvalues: values, eigenvectorMatrix } = new EigenvalueDecomposition(products, {
    assumeSymmetric: true,
  })
  const floor = NEGLIGIBLE * Math.max(...values)
  return descending(values)
    .filter((i) => values[i] > floor)
    .map((i) => ({
      squares: values[i],
      loadings: Float64Array.from(eigenvectorMatrix.getColumn(i)),
    }))
}

/** The axes of centred columns that hold any variance, greatest first. */
export function principalAxes(columns: readonly Float64Array[], rowCount: number): Axis[] {
  if (Math.min(columns.length, rowCount) > LARGEST_SIDE)
    throw new InputError(
      `Principal components need at most ${LARGEST_SIDE} features or at most ${LARGEST_SIDE} rows, and there are ${columns.length} and ${rowCount}. Use fewer features.`,
    )
  let axes: Axis[]
  if (columns.length <= rowCount) axes = eigenpairs(columns)
  else {
    // A wide table has the same spectrum as its transpose, whose products are fewer.
    const rows = transpose(columns, rowCount)
    axes = eigenpairs(rows).map(({ squares, loadings: scores }) => {
      const loadings = new Float64Array(columns.length)
      rows.forEach((row, i) => addScaled(loadings, scores[i] / Math.sqrt(squares), row))
      return { squares, loadings }
    })
  }
  return axes.map(({ squares, loadings }) => {
    const largest = loadings.reduce((a, b) => (Math.abs(b) > Math.abs(a) ? b : a))
    return { squares, loadings: largest < 0 ? loadings.map((loading) => 0 - loading) : loadings }
  })
}

export const componentParams = {
  variance: z
    .number()
    .positive()
    .max(1)
    .default(0.98)
    .describe('Keeps the fewest components that explain this share of the variance.'),
  components: z.int().min(1).optional().describe('Keeps this many components instead.'),
}

export function principalComponents(
  columns: readonly Float64Array[],
  rowCount: number,
  { variance, components }: { variance: number; components?: number },
): { means: Float64Array; axes: Axis[] } {
  const means = Float64Array.from(columns, (values) => moments(values).mean)
  const centred = columns.map((values, j) => values.map((value) => value - means[j]))
  const axes = principalAxes(centred, rowCount)
  let wanting = variance * sum(axes.map(({ squares }) => squares))
  const enough = axes.findIndex(({ squares }) => (wanting -= squares) <= 0) + 1 || axes.length
  return { means, axes: axes.slice(0, components ?? enough) }
}
