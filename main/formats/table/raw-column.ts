import { isMissingNumber } from './missing'
import { type DecimalMark, markShownBy, parseNumber, startsWithLetter } from './numbers'
import { noNumbers, RUN_LENGTH, type Sheet, sheetOfTexts } from './sheet'

/** Removes spaces, and the marks that spreadsheets use to keep a cell as text: ="007" and '=A1. */
export function clean(cell: string): string {
  const text = cell.trim()
  if (text[0] === "'" && /^'+[=+\-@]/.test(text)) return text.slice(1)
  return text[0] === '=' && /^="[^"]*"$/.test(text) ? text.slice(2, -1) : text
}

const isWord = (text: string): boolean => startsWithLetter.test(text) && !isMissingNumber(text)

/** What the cells of a column show of its decimal mark. */
export interface MarkEvidence {
  proven?: DecimalMark
  /**
   * The first ambiguous cell, which is a number under either mark, if it comes before any proof.
   */
  open?: string
}

/** A column of a sheet, before its type is known. A column of numbers is read without making its texts. */
export class RawColumn {
  private madeTexts: readonly string[] | undefined

  constructor(
    readonly name: string,
    private readonly sheet: Sheet,
    /** The sheet's rows that belong to the table. */
    private readonly rows: Int32Array,
    private readonly place: number,
  ) {}

  /** A column of texts that need no cleaning. */
  static of(name: string, texts: readonly string[]): RawColumn {
    const sheet = sheetOfTexts(texts.map((text) => [text]))
    const column = new RawColumn(name, sheet, Int32Array.from(texts.keys()), 0)
    column.madeTexts = texts
    return column
  }

  get rowCount(): number {
    return this.rows.length
  }

  get texts(): readonly string[] {
    if (this.madeTexts) return this.madeTexts
    const texts = new Array<string>(this.rowCount)
    for (let row = 0; row < texts.length; row++) texts[row] = this.textAt(row)
    return (this.madeTexts = texts)
  }

  textAt(row: number): string {
    return this.madeTexts?.[row] ?? clean(this.sheet.textAt(this.rows[row], this.place))
  }

  /** Adds what a run of rows shows to the evidence. Returns false once a mark is proven. */
  readMarks(first: number, evidence: MarkEvidence): boolean {
    // A column of words needs its texts anyway, and they are made only once.
    const texts = this.madeTexts ?? (first === 0 && isWord(this.textAt(0)) ? this.texts : undefined)
    const wholeNumbers = texts
      ? noNumbers
      : this.sheet.plainNumbers(this.rows, first, this.place, 'none')
    for (let row = first, end = this.endOfRun(first); row < end; row++) {
      if (!Number.isNaN(wholeNumbers[row - first])) continue
      const text = this.textAt(row)
      const mark = markShownBy(text)
      if (mark === 'either') evidence.open ??= text
      else if (mark) {
        evidence.proven = mark
        return false
      }
    }
    return true
  }

  /** Reads a run of rows into `numbers`. Returns false at a cell that is neither a number nor missing. */
  readNumbers(first: number, mark: DecimalMark, numbers: Float64Array): boolean {
    const plain = this.sheet.plainNumbers(this.rows, first, this.place, mark)
    for (let row = first, end = this.endOfRun(first); row < end; row++) {
      if (!Number.isNaN((numbers[row] = plain[row - first]))) continue
      const text = this.textAt(row)
      numbers[row] = parseNumber(text, mark)
      if (Number.isNaN(numbers[row]) && !isMissingNumber(text)) return false
    }
    return true
  }

  private endOfRun(first: number): number {
    return Math.min(first + RUN_LENGTH, this.rowCount)
  }
}
