import { bytes as code } from '../../../wasm/kernels/built/delimited'
import { instantiate } from '../../engine/kernel'
import { checkLimit, limits } from './limits'
import type { DecimalMark } from './numbers'
import { RUN_LENGTH, type Sheet } from './sheet'

interface Kernel {
  layOut(wholePowers: number, powers: number, greatestExponent: number): void
  findEnds(...args: number[]): number
  readNumbers(spans: number, count: number, mark: number, numbers: number): void
}

const [LINE_FEED, RETURN, QUOTE, DELETE] = Buffer.from('\n\r"\x7f')
const markBytes = { point: '.'.charCodeAt(0), comma: ','.charCodeAt(0), none: -1 }
const GREATEST_EXPONENT = 300
/** The kernel reads this far past the text. */
const SPILL = 128

let powers: BigInt64Array | undefined

/**
 * For each power of ten, in ascending order: its leading 64 bits, and the binary exponent of the
 * last bit.
 */
function powersOfTen(): BigInt64Array {
  const table = new BigInt64Array(2 * (2 * GREATEST_EXPONENT + 1))
  for (let exponent = 0, power = 1n; exponent <= GREATEST_EXPONENT; exponent++, power *= 10n) {
    const bits = BigInt(power.toString(2).length)
    table.set([(1n << (bits + 63n)) / power, -bits - 63n], 2 * (GREATEST_EXPONENT - exponent))
    table.set([power >> (bits - 64n), bits - 64n], 2 * (GREATEST_EXPONENT + exponent))
  }
  return table
}

/**
 * The cells of CSV text (RFC 4180), as places in its bytes. A line ends with LF, CR LF or CR. A
 * quotation mark opens a cell only as its first character, and space may follow the one that closes it.
 */
export class DelimitedSheet implements Sheet {
  /** The first row in which a quotation mark is not closed, or has text after it. */
  badRow: number | undefined
  private readonly kernel: Kernel
  /** The kernel's memory, which starts with the text. */
  private readonly bytes: Buffer
  private readonly byteCount: number
  /** The start and end of each cell of a run, and its number. */
  private readonly spans: Int32Array
  private readonly numbers: Float64Array
  /** The end offset of each cell, in the order of the text. */
  private readonly ends: Uint32Array
  /** By row: where it starts, and the number of its first cell. */
  private starts: number[] = []
  private firstCells: number[] = []
  private delimiter = Buffer.from(',')
  /** Where the part of the text that was split ends. */
  private end = 0

  /** It has no rows until it is split. `path` names it in messages. */
  constructor(
    private readonly path: string,
    text: Uint8Array,
  ) {
    powers ??= powersOfTen()
    const mostCells = Math.min(text.length, limits.cells + limits.rows + 1) + 1
    const tableBytes = 8 * 20 + powers.byteLength + 16 * RUN_LENGTH
    const textBytes = 16 * Math.ceil((text.length + SPILL) / 16)
    // A table is still in use while the next is read, so each gets a separate memory.
    const [kernel, buffer] = instantiate<Kernel>(code, textBytes + tableBytes + 4 * mostCells)
    this.kernel = kernel
    this.bytes = Buffer.from(buffer)
    this.bytes.set(text)
    this.byteCount = text.length
    const after = ({ byteOffset, byteLength }: ArrayBufferView): number => byteOffset + byteLength
    const wholePowers = new BigUint64Array(buffer, textBytes, 20)
    wholePowers.forEach((_, exponent) => (wholePowers[exponent] = 10n ** BigInt(exponent)))
    const ownPowers = new BigInt64Array(buffer, after(wholePowers), powers.length)
    ownPowers.set(powers)
    kernel.layOut(wholePowers.byteOffset, ownPowers.byteOffset, GREATEST_EXPONENT)
    this.spans = new Int32Array(buffer, after(ownPowers), 2 * RUN_LENGTH)
    this.numbers = new Float64Array(buffer, after(this.spans), RUN_LENGTH)
    this.ends = new Uint32Array(buffer, after(this.numbers), mostCells)
  }

  /** Finds the cells anew, in all the text or in a sample at its start. */
  split(delimiter: string, sample = { rows: Infinity, bytes: Infinity }): void {
    const { bytes, path } = this
    this.delimiter = Buffer.from(delimiter)
    this.end = Math.min(this.byteCount, sample.bytes)
    this.starts = []
    this.firstCells = [0]
    this.badRow = undefined
    for (let at = 0; at <= this.end && this.rowCount < sample.rows; at++) {
      checkLimit(path, 'rows', this.rowCount)
      at = this.addRow(at)
      checkLimit(path, 'cells', this.firstCells[this.rowCount] - this.rowCount)
      if (bytes[at] === RETURN && bytes[at + 1] === LINE_FEED) at++
    }
  }

  get rowCount(): number {
    return this.starts.length
  }

  lengthOf(row: number): number {
    return this.firstCells[row + 1] - this.firstCells[row]
  }

  textAt(row: number, column: number): string {
    if (column >= this.lengthOf(row)) return ''
    const text = this.bytes.toString('utf8', this.startOf(row, column), this.endOf(row, column))
    if (text[0] !== '"') return text
    return text.slice(1, text.lastIndexOf('"')).replaceAll('""', '"').replace(/\r\n?/g, '\n')
  }

  isBlank(row: number, column: number): boolean {
    const start = this.startOf(row, column)
    if (start === this.endOf(row, column)) return true
    // Most cells start with a letter, a digit or a sign, which lie between these two in ASCII.
    const isVisible = this.bytes[start] > QUOTE && this.bytes[start] < DELETE
    return !isVisible && this.textAt(row, column).trim() === ''
  }

  plainNumbers(
    rows: Int32Array,
    first: number,
    column: number,
    mark: DecimalMark | 'none',
  ): Float64Array {
    const { spans, numbers, ends, starts, firstCells } = this
    const gap = this.delimiter.length
    const count = Math.min(RUN_LENGTH, rows.length - first)
    for (let n = 0; n < count; n++) {
      const row = rows[first + n]
      const cell = firstCells[row] + column
      // Past the end of its row, a cell is given no length.
      const isThere = cell < firstCells[row + 1]
      spans[2 * n] = column === 0 || !isThere ? starts[row] : ends[cell - 1] + gap
      spans[2 * n + 1] = isThere ? ends[cell] : starts[row]
    }
    this.kernel.readNumbers(spans.byteOffset, count, markBytes[mark], numbers.byteOffset)
    return numbers
  }

  private startOf(row: number, column: number): number {
    return column === 0 ? this.starts[row] : this.endOf(row, column - 1) + this.delimiter.length
  }

  private endOf(row: number, column: number): number {
    return this.ends[this.firstCells[row] + column]
  }

  /** Returns where the row ends. */
  private addRow(at: number): number {
    const { kernel, bytes, ends, delimiter, end } = this
    const word = delimiter.readUIntLE(0, delimiter.length)
    let cell = this.firstCells[this.rowCount]
    this.starts.push(at)
    for (; ; at += delimiter.length) {
      if (at < end && bytes[at] === QUOTE) ends[cell++] = this.endOfQuoted(at)
      else {
        const address = ends.byteOffset + 4 * cell
        cell += kernel.findEnds(at, end, word, delimiter.length, address, ends.length - cell)
      }
      at = ends[cell - 1]
      if (at === end || bytes[at] !== delimiter[0] || cell === ends.length) break
    }
    this.firstCells.push(cell)
    return at
  }

  private endOfQuoted(at: number): number {
    const { bytes, end } = this
    while (++at < end) {
      if (bytes[at] !== QUOTE) continue
      if (bytes[at + 1] === QUOTE) {
        at++
        continue
      }
      let next = at + 1
      while (bytes[next] !== QUOTE && !this.endsCell(next)) next++
      const isSpace = next === at + 1 || bytes.toString('utf8', at + 1, next).trim() === ''
      if (isSpace && this.endsCell(next)) return next
      this.badRow ??= this.rowCount - 1
    }
    this.badRow ??= this.rowCount - 1
    return end
  }

  private endsCell(at: number): boolean {
    const { bytes, delimiter } = this
    if (at === this.end || bytes[at] === LINE_FEED || bytes[at] === RETURN) return true
    for (let n = 0; n < delimiter.length; n++) if (bytes[at + n] !== delimiter[n]) return false
    return true
  }
}
