import type { Estimate } from '../../contract/results'

/** These fonts have the same character widths, so a figure's layout is the same in each. */
export const fontFamily = "Arimo, Arial, 'Liberation Sans', Helvetica, sans-serif"
/** About 8 pt, with a figure at its full width of 180 mm. */
export const fontPx = 11
export const linePx = 13

const widthsEm: readonly [RegExp, number][] = [
  [/[ijl'|]/, 0.23],
  [/[ftI .,:;!/\\[\]]/, 0.28],
  [/[r()-]/, 0.34],
  [/[cksvxyzJ]/, 0.5],
  [/[a-ln-u\d_–]/, 0.56],
  [/[MWm%@…\u2e80-\uffff]/, 0.95],
]

/** Estimates a text's width, a little too wide, because there is no browser to measure it. */
export function textWidth(text: string): number {
  let ems = 0
  for (const character of text) ems += widthsEm.find(([set]) => set.test(character))?.[1] ?? 0.72
  return Math.ceil(ems * fontPx)
}

export function widest(texts: readonly string[]): number {
  const lines = texts.flatMap((text) => text.split('\n'))
  return lines.reduce((most, line) => Math.max(most, textWidth(line)), 0)
}

export const lineCount = (text: string): number => text.split('\n').length

/**
 * Wraps text after spaces and separators. Text that is too long is cut in the middle, because names
 * usually differ at their ends.
 */
export function wrap(text: string, width: number, mostLines = 2): string {
  const lines = ['']
  for (const word of text.replace(/\s+/g, ' ').split(/(?<=[ _/-])/)) {
    for (const piece of textWidth(word.trimEnd()) > width ? word : [word]) {
      const last = lines[lines.length - 1]
      if (last && textWidth((last + piece).trimEnd()) > width) lines.push(piece)
      else lines[lines.length - 1] += piece
    }
  }
  if (lines.length > mostLines) {
    const characters = [...lines.splice(mostLines - 1).join('')]
    let kept = Math.min(characters.length, width) >> 1
    const cut = (): string =>
      `${characters.slice(0, kept).join('')}…${characters.slice(-kept).join('')}`
    while (kept > 1 && textWidth(cut()) > width) kept--
    lines.push(cut())
  }
  return lines.map((line) => line.trim()).join('\n')
}

const withMinus = (text: string): string => text.replace(/^-(?=[0.]*$)/, '').replace('-', '−')

export const fixed = (value: number, digits = 2): string => withMinus(value.toFixed(digits))

/** Three significant figures, for values of any size. */
export function significant(value: number): string {
  const size = Math.abs(value)
  if (size !== 0 && (size < 1e-3 || size >= 1e7)) return withMinus(value.toExponential(2))
  return withMinus(String(size >= 1000 ? Math.round(value) : Number(value.toPrecision(3))))
}

/**
 * One format for numbers that stand together, such as an axis's ticks: all get the same decimals
 * and, if they are very large or very small, the same exponent. The largest keeps up to `figures`
 * significant figures.
 */
export function commonFormat(values: readonly number[], figures = 3): (value: number) => string {
  const finite = values.filter(Number.isFinite)
  const largest = finite.reduce((most, value) => Math.max(most, Math.abs(value)), 0)
  const power = largest > 0 ? Math.floor(Math.log10(largest) + 1e-9) : 0
  const exponent = power < -4 || power > 5 ? power : 0
  const digitsOf = (value: number, decimals: number): string =>
    fixed(value / 10 ** exponent, decimals)
  let decimals = Math.max(0, figures - 1 - (power - exponent))
  while (decimals > 0 && finite.every((value) => digitsOf(value, decimals).endsWith('0')))
    decimals--
  return (value) => digitsOf(value, decimals) + (exponent === 0 ? '' : `e${fixed(exponent, 0)}`)
}

/** Six significant figures, for the terms of an equation, which can nearly cancel each other. */
export const precise = (value: number): string => withMinus(String(Number(value.toPrecision(6))))

export const percent = (share: number): string => `${Math.round(100 * share)}%`

export function estimateText({ value, low, high }: Estimate): string {
  const [a, b, c] = [value, low, high].map((n) => (Math.abs(n) < 100 ? fixed(n) : significant(n)))
  return `${a} (${b}${low < 0 ? ' to ' : '–'}${c})`
}

/** A difference between two scores is judged against 0.01, so it needs three decimals. */
export const differenceText = ({ value, low, high }: Estimate): string =>
  `${fixed(value, 3)} (${fixed(low, 3)} to ${fixed(high, 3)})`

export { pClause, pText } from '../../engine/statistics/intervals'

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString('en-GB')} ${noun}${count === 1 ? '' : 's'}`

export const listed = (items: readonly string[]): string =>
  new Intl.ListFormat('en-GB').format(items)

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1)
