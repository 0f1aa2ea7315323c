const written = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i

/** 1,000 is a thousand to some people, and one to others. */
const doubtful = /^[+-]?[1-9]\d{0,2},\d{3}$/

/** A number as it was typed, with a decimal point or comma. NaN where it is none, or is in doubt. */
export function typedNumber(text: string): number {
  const plain = text.trim().replace('−', '-')
  const pointed = plain.replace(',', '.')
  const value = written.test(pointed) && !doubtful.test(plain) ? Number(pointed) : NaN
  return Number.isFinite(value) ? value : NaN
}

/** What to say of a text that `typedNumber` does not read. */
export function numberAdvice(text: string): string {
  const plain = text.trim()
  if (!doubtful.test(plain)) return 'Give a number, with no mark between the thousands.'
  return `Write ${plain.replace(',', '')} or ${plain.replace(',', '.')}.`
}
