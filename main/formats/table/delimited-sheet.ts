import { checkLimit } from './limits'
import type { DecimalMark } from './numbers'
import { RUN_LENGTH, type Sheet } from './sheet'
import type { TextMemory } from './text-memory'

const [LINE_FEED, RETURN, QUOTE, DELETE] = Buffer.from('\n\r"\x7f')
const markBytes = { point: '.'.charCodeAt(0), comma: ','.charCodeAt(0), none: -1 }

/** Letters, digits and signs lie between these two in ASCII, and stand for themselves in any cell. */
const isVisible = (byte: number): boolean => byte > QUOTE && byte < DELETE

/**
 * The cells of CSV text (RFC 4180), as places in its bytes. A line ends with LF, CR LF or CR. A
 * quotation mark opens a cell only as its first character, and space may follow the one that closes it.
 */
export class DelimitedSheet implements Sheet {
  /** The first row in which a quotation mark is not closed, or has text after it. */
  badRow: number | undefined
  /** By row: where it starts, and the number of its first cell. */
  private starts: number[] = []
  private firstCells: number[] = []
  private delimiter = Buffer.from(',')
  /** Where the part of the text that was split ends. */
  private end = 0
  /** The first row of the latest run. */
  private latestRun = -1

  /** It has no rows until it is split. `path` names it in messages, and the cells begin at `start`. */
  constructor(
    private readonly path: string,
    private readonly memory: TextMemory,
    private readonly start = 0,
  ) {}

  /** Finds the cells anew, in all the text or in a sample at its start. */
  split(delimiter: string, sample = { rows: Infinity, bytes: Infinity }): void {
    const { path } = this
    const { bytes } = this.memory
    this.delimiter = Buffer.from(delimiter)
    this.end = Math.min(bytes.length, sample.bytes)
    this.starts = []
    this.firstCells = [0]
    this.badRow = undefined
    for (let at = this.start; at <= this.end && this.rowCount < sample.rows; at++) {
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
    const text = this.memory.bytes.toString(
      'utf8',
      this.startOf(row, column),
      this.endOf(row, column),
    )
    if (text[0] !== '"') return text
    return text.slice(1, text.lastIndexOf('"')).replaceAll('""', '"').replace(/\r\n?/g, '\n')
  }

  isBlank(row: number, column: number): boolean {
    const start = this.startOf(row, column)
    if (start === this.endOf(row, column)) return true
    return !isVisible(this.memory.bytes[start]) && this.textAt(row, column).trim() === ''
  }

  agree(row: number, other: number, column: number): boolean {
    if (column < this.lengthOf(row) && column < this.lengthOf(other)) {
      // The first difference in plain ASCII settles it, without making the texts.
      const { bytes } = this.memory
      const [end, otherEnd] = [this.endOf(row, column), this.endOf(other, column)]
      let [at, otherAt] = [this.startOf(row, column), this.startOf(other, column)]
      if (bytes[at] === QUOTE) at++
      if (bytes[otherAt] === QUOTE) otherAt++
      for (
        ;
        at < end && otherAt < otherEnd && isVisible(bytes[at]) && isVisible(bytes[otherAt]);
        at++, otherAt++
      )
        if (bytes[at] !== bytes[otherAt]) return false
    }
    return this.textAt(row, column) === this.textAt(other, column)
  }

  plainNumbers(
    rows: Int32Array,
    first: number,
    column: number,
    mark: DecimalMark | 'none',
  ): Float64Array {
    const { starts, firstCells } = this
    const { kernel, spans, numbers, scratch, ends } = this.memory
    const gap = this.delimiter.length
    const count = Math.min(RUN_LENGTH, rows.length - first)
    if (rows[first] !== this.latestRun) {
      this.latestRun = rows[first]
      kernel.prefetch(starts[rows[first]], ends[firstCells[rows[first + count - 1] + 1] - 1])
    }
    for (let n = 0; n < count; n++) {
      const row = rows[first + n]
      const cell = firstCells[row] + column
      // Past the end of its row, a cell is given no length.
      const isThere = cell < firstCells[row + 1]
      spans[2 * n] = column === 0 || !isThere ? starts[row] : ends[cell - 1] + gap
      spans[2 * n + 1] = isThere ? ends[cell] : starts[row]
    }
    kernel.readNumbers(
      spans.byteOffset,
      count,
      markBytes[mark],
      numbers.byteOffset,
      scratch.byteOffset,
    )
    return numbers
  }

  private startOf(row: number, column: number): number {
    return column === 0 ? this.starts[row] : this.endOf(row, column - 1) + this.delimiter.length
  }

  private endOf(row: number, column: number): number {
    return this.memory.ends[this.firstCells[row] + column]
  }

  /** Returns where the row ends. */
  private addRow(at: number): number {
    const { delimiter, end } = this
    const { kernel, bytes, ends } = this.memory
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
    const { end } = this
    const { bytes } = this.memory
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
    const { delimiter } = this
    const { bytes } = this.memory
    if (at === this.end || bytes[at] === LINE_FEED || bytes[at] === RETURN) return true
    for (let n = 0; n < delimiter.length; n++) if (bytes[at + n] !== delimiter[n]) return false
    return true
  }
}
