const written = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i

/** 1,000 is ambiguous: it means a thousand in some countries, and 1 in others. */
const ambiguous = /^[+-]?[1-9]\d{0,2},\d{3}$/

/** Parses a typed number, with a decimal point or comma. NaN if it is invalid or ambiguous. */
export function typedNumber(text: string): number {
  const plain = text.trim().replace('−', '-')
  const pointed = plain.replace(',', '.')
  const value = written.test(pointed) && !ambiguous.test(plain) ? Number(pointed) : NaN
  return Number.isFinite(value) ? value : NaN
}

/** The error message for a text that `typedNumber` refuses. */
export function numberAdvice(text: string): string {
  const plain = text.trim()
  if (!ambiguous.test(plain)) return 'Give a number, with no thousands separator.'
  return `Write ${plain.replace(',', '')} or ${plain.replace(',', '.')}.`
}
