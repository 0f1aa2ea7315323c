import { EigenvalueDecomposition } from 'ml-matrix'
import * as z from 'zod'
import { InputError } from '../input-error'
import { type Message, message } from '../message'
import { sum } from '../statistics/descriptive'
import { addProducts, addSymmetricProducts } from '../statistics/products'
import type { Size } from './prospect'
import { centred, descending, shifted, transpose, vectors } from './vectors'

const LARGEST_SIDE = 2000
const NEGLIGIBLE = 1e-12

export interface Axis {
  /** The sum of the squared scores along it. */
  readonly squares: number
  /** Of length 1, with the largest positive. */
  readonly loadings: Float64Array
}

function eigenpairs(sides: readonly Float64Array[], transposed: readonly Float64Array[]): Axis[] {
  const products = vectors(sides.length, sides.length)
  addSymmetricProducts(products, sides, transposed)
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

function makeLargestPositive(loadings: Float64Array): void {
  let largest = 0
  for (let j = 0; j < loadings.length; j++)
    if (Math.abs(loadings[j]) > Math.abs(largest)) largest = loadings[j]
  if (largest < 0) for (let j = 0; j < loadings.length; j++) loadings[j] = 0 - loadings[j]
}

export function tooLargeForAxes({ columnCount, rowCount }: Size): Message | undefined {
  if (Math.min(columnCount, rowCount) <= LARGEST_SIDE) return undefined
  return message(
    `Principal components need at most ${LARGEST_SIDE} features or at most ${LARGEST_SIDE} rows, and there are ${columnCount} and ${rowCount}. Use fewer features.`,
  )
}

/** The axes of centred columns that hold any variance, greatest first. */
export function principalAxes(columns: readonly Float64Array[], rowCount: number): Axis[] {
  const obstacle = tooLargeForAxes({ columnCount: columns.length, rowCount })
  if (obstacle) throw new InputError(obstacle)
  const rows = transpose(columns, rowCount)
  let axes: Axis[]
  if (columns.length <= rowCount) axes = eigenpairs(columns, rows)
  else {
    // A wide table has the same spectrum as its transpose, whose products are fewer.
    const pairs = eigenpairs(rows, columns)
    const loadings = vectors(pairs.length, columns.length)
    const shares = pairs.map((pair) => shifted(pair.loadings, 0, Math.sqrt(pair.squares)))
    addProducts(loadings, shares, rows)
    axes = pairs.map(({ squares }, i) => ({ squares, loadings: loadings[i] }))
  }
  for (const { loadings } of axes) makeLargestPositive(loadings)
  return axes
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
  const { means, columns: deviations } = centred(columns, rowCount)
  const axes = principalAxes(deviations, rowCount)
  let wanting = variance * sum(axes.map(({ squares }) => squares))
  const enough = axes.findIndex(({ squares }) => (wanting -= squares) <= 0) + 1 || axes.length
  return { means, axes: axes.slice(0, components ?? enough) }
}
