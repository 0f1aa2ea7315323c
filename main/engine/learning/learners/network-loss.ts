import { base64 } from '../../../../wasm/kernels/built/network'
import { InputError } from '../../input-error'
import { memoryOf } from '../../kernel'
import { sum } from '../../statistics/descriptive'
import type { ClassOutcome, Column } from '../dataset'
import { weightedLogSum } from '../softmax-rows'
import { range } from '../vectors'

const MAX_VALUES = 200_000_000

/** What wasm/kernels/network.ts exports. */
type Kernel = Record<'forward' | 'squash' | 'blameUnits', (...args: number[]) => void> &
  Record<'backward' | 'softmaxErrors', (...args: number[]) => number>

const memoryFor = memoryOf<Kernel>(base64)

/** The kernel works in blocks of four. The padding is always zero. */
const padded = (count: number): number => 4 * Math.ceil(count / 4)

/** Where a layer's parameters lie in the vector of all of them. */
export class Layer {
  readonly height: number
  readonly width: number
  /** Where the weights end and the intercepts begin. */
  readonly intercepts: number
  readonly end: number

  constructor(
    readonly inputs: number,
    readonly units: number,
    readonly start: number,
  ) {
    this.height = padded(inputs)
    this.width = padded(units)
    this.intercepts = start + this.height * this.width
    this.end = this.intercepts + this.width
  }

  /** The places of a unit's weights, and then of its intercept. */
  placesOf(unit: number): number[] {
    const { inputs, start, width, intercepts } = this
    return range(inputs + 1).map((row) => (row < inputs ? start + row * width : intercepts) + unit)
  }
}

interface Rows {
  readonly rowCount: number
  readonly columns: readonly Pick<Column, 'values'>[]
  readonly outcome: Pick<ClassOutcome, 'labels'>
  readonly weights: Float64Array
  /** Row i is 0 in every column after column i. */
  readonly isTriangular?: boolean
}

/** Refuses a network that would not fit in memory. Returns the number of values that its loss needs. */
export function checkedSize(rowCount: number, hidden: Layer, output: Layer): number {
  const perRow = hidden.height + 2 * hidden.width + output.width + 3
  const valueCount = padded(rowCount) * perRow + 2 * output.end + output.height * output.width + 2
  // Training keeps some 25 more copies of the parameters.
  if (valueCount > MAX_VALUES || 25 * output.end > MAX_VALUES)
    throw new InputError(
      `A network of ${hidden.units} units is too large for ${hidden.inputs} columns of ${rowCount} rows. Use fewer units, or put a selector before it.`,
    )
  return valueCount
}

/**
 * Returns a function that computes the mean log loss of a tanh layer and a softmax layer, with
 * weight decay, and writes its gradient. The kernel has only one memory, so the function is valid
 * only until the next call of `networkLoss`. A point may have one more value, which is ignored.
 */
export function networkLoss(
  { columns, outcome, weights, rowCount, isTriangular = false }: Rows,
  hidden: Layer,
  output: Layer,
  decay: number,
): (point: Float64Array, gradient: Float64Array) => number {
  const rows = padded(rowCount)
  const { kernel, floats, integers } = memoryFor(8 * checkedSize(rowCount, hidden, output))
  const [table, shares, parameters, slopes] = [
    rows * hidden.height,
    rows,
    output.end + 1,
    output.end,
  ].map(floats)
  const [activity, blame, errors, transposed] = [
    rows * hidden.width,
    rows * hidden.width,
    rows * output.width,
    output.height * output.width,
  ].map((length) => floats(length).byteOffset)
  const totals = floats(rows)
  const labels = integers(rows)
  labels.set(outcome.labels)
  const total = sum(weights)
  for (let row = 0; row < rowCount; row++) shares[row] = weights[row] / total
  columns.forEach(({ values }, column) => {
    for (let row = 0; row < rowCount; row++) table[row * hidden.height + column] = values[row]
  })

  const [first, second] = [hidden, output].map(({ start }) => parameters.byteOffset + 8 * start)
  const [firstSlopes, secondSlopes] = [hidden, output].map(
    ({ start }) => slopes.byteOffset + 8 * start,
  )
  const [inputs, units, classes] = [hidden.height, hidden.width, output.width]
  const [tableAt, labelsAt, sharesAt, totalsAt] = [table, labels, shares, totals].map(
    (array) => array.byteOffset,
  )
  const penalty = decay / total
  const triangular = Number(isTriangular)
  return (point, gradient) => {
    parameters.set(point)
    kernel.forward(first, inputs, units, rows, tableAt, activity, triangular)
    kernel.squash(activity, rows * units)
    kernel.forward(second, units, classes, rows, activity, errors, 0)
    let loss = kernel.softmaxErrors(
      errors,
      rows,
      classes,
      output.units,
      labelsAt,
      sharesAt,
      totalsAt,
    )
    loss += weightedLogSum(totals, shares)
    loss += kernel.backward(
      second,
      units,
      classes,
      rows,
      activity,
      errors,
      penalty,
      secondSlopes,
      0,
    )
    kernel.blameUnits(second, units, classes, rows, activity, errors, transposed, blame)
    loss += kernel.backward(
      first,
      inputs,
      units,
      rows,
      tableAt,
      blame,
      penalty,
      firstSlopes,
      triangular,
    )
    gradient.set(slopes)
    return loss
  }
}
