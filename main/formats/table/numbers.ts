export type DecimalMark = 'point' | 'comma'

/** Leading zeros make a code, such as the id 007, rather than a number. */
const plain = /^[+-]?(?:(?:0|[1-9]\d*)(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?$/

const grouped = {
  point: /^[+-]?[1-9]\d{0,2}(?:[,'’\s]\d{3})+(?:\.\d+)?$/,
  comma: /^[+-]?[1-9]\d{0,2}(?:[.'’\s]\d{3})+(?:,\d+)?$/,
}

/** With or without separators of thousands. Some programs add a decimal 0 to every number. */
const wholeNumber = /^[+-]?(?:\d+|\d{1,3}(?:[^\deE]\d{3})+)(?:[.,]0)?$/

export const startsWithLetter = /^[a-z]/i

const fullWidth = /[＋-９]/g

/** As accounting formats write a negative. Without decimals, (1) or 2- is more likely a code or a grade. */
const accounted = /^\((\d[\d.,'’ ]{0,30}[.,]\d+)\)$|^(\d[\d.,'’ ]{0,30}[.,]\d+)-$/

function finite(text: string): number {
  const value = plain.test(text) ? Number(text) : NaN
  return Number.isFinite(value) ? value : NaN
}

/** NaN for a text that is not a number under this decimal mark. */
export function parseNumber(written: string, mark: DecimalMark): number {
  if (startsWithLetter.test(written)) return NaN
  if (mark === 'point') {
    const value = finite(written)
    if (!Number.isNaN(value)) return value
  }
  let text = written.replace('−', '-').replace(fullWidth, (form) => form.normalize('NFKC'))
  text = text.replace(accounted, '-$1$2')
  if (grouped[mark].test(text)) text = text.replace(mark === 'point' ? /[,'’\s]/g : /[.'’\s]/g, '')
  if (mark === 'point') return finite(text)
  return text.includes('.') ? NaN : finite(text.replace(',', '.'))
}

const significantDigits = (text: string): string => text.replace(/\D/g, '').replace(/0+$/, '')

/**
 * Whether a column holds whole numbers with more digits than a double keeps. These are codes, such as
 * the numbers of sites or scanners. As numbers they would change, and two of them could become one.
 */
export function areLongCodes(numbers: Float64Array, textAt: (row: number) => string): boolean {
  // A program writes all its doubles either with their fewest digits or with every digit.
  let [areShortest, areExact] = [true, true]
  for (let row = 0; row < numbers.length; row++) {
    const value = numbers[row]
    if (Number.isNaN(value) || Number.isSafeInteger(value)) continue
    if (!Number.isInteger(value)) return false
    const text = textAt(row)
    // An exponent or decimals show a measurement.
    if (!wholeNumber.test(text)) return false
    const digits = significantDigits(text)
    areShortest &&= digits === significantDigits(value.toExponential().split('e')[0])
    areExact &&= digits === significantDigits(String(BigInt(value)))
  }
  return !areShortest && !areExact
}

/**
 * The decimal mark that a cell proves. 1,234 and 1.234 prove nothing, since either may be a
 * thousands separator.
 */
export function markShownBy(text: string): DecimalMark | 'either' | null {
  if (!text.includes('.') && !text.includes(',')) return null
  const asPoint = !Number.isNaN(parseNumber(text, 'point'))
  const asComma = !Number.isNaN(parseNumber(text, 'comma'))
  if (asPoint && asComma) return 'either'
  if (asPoint) return 'point'
  return asComma ? 'comma' : null
}
