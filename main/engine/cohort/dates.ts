export type DateOrder = 'dmy' | 'mdy' | 'ymd'

const months =
  'january february march april may june july august september october november december'.split(' ')
const millisecondsPerDay = 86_400_000
const clock = /[T\s]\s?\d{1,2}:\d{2}(:\d{2}(\.\d+)?)?\s?(Z|[AP]M|[+-]\d{2}:?\d{2})?$/i
const threeParts = /^([a-z]{3,9}|\d{1,4})[-/.,\s]{1,2}([a-z]{3,9}|\d{1,2})[-/.,\s]{1,2}(\d{1,4})$/i
const longestDate = 48
/** Every date has eight digits in a row or two separators. Most other texts are ruled out by this alone. */
const mayBeDate = /\d{8}|[-/.,\s].*[-/.,\s]/s

/** Two-digit years are 1969 to 2068, as in POSIX. */
function dayNumber(year: string, month: number, day: string): number {
  if ((year.length !== 2 && year.length !== 4) || day.length > 2) return NaN
  const full = year.length === 4 ? Number(year) : Number(year) + (Number(year) < 69 ? 2000 : 1900)
  // eslint-disable-next-line no-restricted-globals -- A calendar only: the clock is not read.
  const date = new Date(Date.UTC(full, month - 1, Number(day)))
  const real = date.getUTCMonth() === month - 1 && date.getUTCDate() === Number(day)
  return real && full >= 1800 && full < 2200 ? date.getTime() / millisecondsPerDay : NaN
}

function monthNamed(word: string): number {
  return months.findIndex((month) => month.startsWith(word.toLowerCase())) + 1
}

/** Days since 1970, or NaN. The order matters only where the text itself does not settle it. */
export function parseDate(written: string, order: DateOrder): number {
  if (written.length > longestDate || !mayBeDate.test(written)) return NaN
  const text = written
    .replace(clock, '')
    .replace(/(?<=\d)(st|nd|rd|th)\b/i, '')
    .trim()
  const parts = /^(\d{4})(\d{2})(\d{2})$/.exec(text) ?? threeParts.exec(text)
  if (!parts) return NaN
  const [, first, second, third] = parts
  if (/\D/.test(first)) return dayNumber(third, monthNamed(first), second)
  const named = /\D/.test(second)
  const middle = named ? monthNamed(second) : Number(second)
  if (first.length === 4 || (order === 'ymd' && !named)) return dayNumber(first, middle, third)
  return order === 'mdy' && !named
    ? dayNumber(third, Number(first), second)
    : dayNumber(third, middle, first)
}

export function isDate(text: string): boolean {
  return !Number.isNaN(parseDate(text, 'dmy')) || !Number.isNaN(parseDate(text, 'mdy'))
}

/**
 * The orders of day and month under which every text is a valid date. Orders that give the same
 * dates count as one.
 */
export function possibleOrders(texts: readonly string[]): DateOrder[] {
  const orders = (['dmy', 'mdy'] as const).filter((order) =>
    texts.every((text) => !Number.isNaN(parseDate(text, order))),
  )
  const same = texts.every((text) => parseDate(text, 'dmy') === parseDate(text, 'mdy'))
  return same ? orders.slice(0, 1) : orders
}
