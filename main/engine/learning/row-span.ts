import { base64 } from '../../../wasm/kernels/built/row-span'
import { memoryOf } from '../kernel'
import { argMax } from '../statistics/descriptive'
import { range } from './vectors'

/** What wasm/kernels/row-span.ts exports. */
interface Kernel {
  dot(a: number, b: number, bytes: number): number
  removeAxis(...args: number[]): void
}

/**
 * A table in rotated axes, of which there are no more than rows. A rotation changes neither the weighted sums
 * that a model can form nor its squared weights, so a model with an L2 penalty can be fitted here instead.
 */
export interface RowSpan {
  /** Orthonormal directions, each with a value for every column. The rows' spread falls from one to the next. */
  readonly axes: readonly Float64Array[]
  /** By axis, then by row. */
  readonly coordinates: readonly Float64Array[]
  /** The rows in an order in which the coordinates are triangular: the i-th row is 0 on every axis after the i-th. */
  readonly order: readonly number[]
}

/** What is left of a row is rounding error, if its square is under this share of the longest row's. */
const NEGLIGIBLE = 1e-22

const memoryFor = memoryOf<Kernel>(base64)

/**
 * Gram-Schmidt with pivoting: each axis is the longest remainder of any row. The result lies in the
 * kernel's memory, and is valid only until the next call.
 */
export function rowSpan(columns: readonly Float64Array[], rowCount: number): RowSpan {
  const stride = 4 * Math.ceil(columns.length / 4)
  const mostAxes = Math.min(rowCount, columns.length)
  const { kernel, floats } = memoryFor(8 * (rowCount * stride + (mostAxes + 1) * (rowCount + 1)))
  const table = floats(rowCount * stride)
  for (let column = 0; column < columns.length; column++) {
    const values = columns[column]
    for (let row = 0; row < rowCount; row++) table[row * stride + column] = values[row]
  }
  const [tableAt, size] = [table.byteOffset, 8 * stride]
  const squares = floats(rowCount)
  for (let row = 0; row < rowCount; row++)
    squares[row] = kernel.dot(tableAt + row * size, tableAt + row * size, size)

  const negligible = NEGLIGIBLE * squares[argMax(squares)]
  const axes: Float64Array[] = []
  const coordinates: Float64Array[] = []
  const pivots = new Set<number>()
  while (axes.length < mostAxes) {
    const pivot = argMax(squares)
    if (!(squares[pivot] > negligible)) break
    const amounts = floats(rowCount)
    amounts[pivot] = Math.sqrt(squares[pivot])
    squares[pivot] = 0
    kernel.removeAxis(
      tableAt + pivot * size,
      amounts[pivot],
      tableAt,
      rowCount,
      size,
      squares.byteOffset,
      amounts.byteOffset,
    )
    axes.push(table.subarray(pivot * stride, pivot * stride + columns.length))
    coordinates.push(amounts)
    pivots.add(pivot)
  }
  const order = [...pivots, ...range(rowCount).filter((row) => !pivots.has(row))]
  return { axes, coordinates, order }
}
