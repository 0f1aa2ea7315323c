import { type DericheFilters, writeMarginWeights } from './deriche'

/** A line starts with the four states that each of its two margins leaves. */
export const stateCount = 8

/** What the recursion needs of the values on one side of the box. */
interface Margin {
  /** Where it starts in the part that is read. */
  readonly first: number
  readonly length: number
  /** The place of its states in a line. */
  readonly state: number
  /** The address of its values' weights: a row of four for each. */
  readonly weights: number
}

/** One axis's filters and margins, written to a table in the arena. Addresses are in bytes. */
export class Axis {
  readonly poles: number
  readonly smooth: number
  readonly curved: number
  readonly margins: readonly Margin[]

  static tableLength(length: number, count: number): number {
    return 28 + 4 * (length - count + 2)
  }

  constructor(
    filters: DericheFilters,
    length: number,
    readonly first: number,
    readonly count: number,
    table: Float64Array,
  ) {
    const { resonators, smooth, curved } = filters
    const constants = [...resonators.flatMap(({ feedback }) => feedback), ...smooth, ...curved]
    table.set(constants.flatMap((value) => [value, value]))
    this.poles = table.byteOffset
    this.smooth = this.poles + 16 * 4
    this.curved = this.poles + 16 * 9
    let at = 2 * constants.length
    this.margins = [first, length - first - count].map((values, side) => {
      const used = Math.max(values, 1)
      const address = table.byteOffset + 8 * at
      writeMarginWeights(filters, values, table, side ? at + 4 * (used - 1) : at, side ? -4 : 4)
      at += 4 * used
      return { first: side ? length - used : 0, length: used, state: 4 * side, weights: address }
    })
  }
}
