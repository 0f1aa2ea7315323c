import * as z from 'zod'
import { InputError } from '../input-error'
import { type Message, message } from '../message'
import { sum } from '../statistics/descriptive'
import { addDotProducts, addProducts } from '../statistics/products'
import { leadingEigenpairs } from './eigen/symmetric'
import type { Size } from './prospect'
import { centred, shifted, transpose, vectors } from './vectors'

const LARGEST_SIDE = 2000
const NEGLIGIBLE = 1e-12

export interface Axis {
  /** The sum of the squared scores along it. */
  readonly squares: number
  /** Of length 1, with the largest positive. */
  readonly loadings: Float64Array
}

/** Says how many axes are wanted, from the squares of all that hold any variance, greatest first. */
type AxisCount = (squares: Float64Array) => number

function eigenpairs(sides: readonly Float64Array[], countOf: AxisCount): Axis[] {
  const products = vectors(sides.length, sides.length)
  addDotProducts(products, sides)
  const pairs = leadingEigenpairs(products, (values) => {
    const squares = values.filter((value) => value > NEGLIGIBLE * values[0])
    return Math.min(countOf(squares), squares.length)
  })
  return pairs.vectors.map((loadings, i) => ({ squares: pairs.values[i], loadings }))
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
export function principalAxes(
  columns: readonly Float64Array[],
  rowCount: number,
  countOf: AxisCount = () => Infinity,
): Axis[] {
  const obstacle = tooLargeForAxes({ columnCount: columns.length, rowCount })
  if (obstacle) throw new InputError(obstacle)
  let axes: Axis[]
  if (columns.length <= rowCount) axes = eigenpairs(columns, countOf)
  else {
    // A wide table has the same spectrum as its transpose, whose products are fewer.
    const rows = transpose(columns, rowCount)
    const pairs = eigenpairs(rows, countOf)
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
  const enough: AxisCount = (squares) => {
    let wanting = variance * sum(squares)
    return components ?? (squares.findIndex((own) => (wanting -= own) <= 0) + 1 || Infinity)
  }
  return { means, axes: principalAxes(deviations, rowCount, enough) }
}
