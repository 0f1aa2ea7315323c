import { naturally } from '../natural-order'

/** A double keeps any 15 digits. Longer numbers are compared as they are written, so that no two become one. */
function shortestDecimal(text: string): string {
  const trimmed = text.replace(/\.?0*$/, '')
  return trimmed.replace(/^[-+0.]+|\./g, '').length <= 15 ? String(Number(text)) : trimmed
}

/**
 * A key that is equal for all spellings of one value, such as `Wild-type` and `wildtype`, or 1 and
 * 1.0. `IDH+` and `IDH-` differ.
 */
export function valueKey(value: string | number): string {
  const text = String(value).normalize('NFKC').trim().toLowerCase()
  if (/^[+-]?\d+\.\d*$/.test(text)) return shortestDecimal(text)
  return text.replace(/\p{Cf}|(?<!\d)\s+|\s+(?!\d)|(?<=\p{L})[\p{Pd}._](?=\p{L})/gu, '')
}

export function countsOf(values: readonly (string | null)[]): Map<string, number> {
  const counts = new Map<string, number>()
  for (const value of values) if (value !== null) counts.set(value, (counts.get(value) ?? 0) + 1)
  return counts
}

/** Replaces each spelling of a value by its commonest spelling. */
export function inOneSpelling(values: readonly (string | null)[]): (string | null)[] {
  const rarestFirst = [...countsOf(values)].sort(([a, m], [b, n]) => m - n || (a < b ? 1 : -1))
  const commonest = new Map(rarestFirst.map(([text]) => [valueKey(text), text]))
  const spelling = new Map(
    rarestFirst.map(([text]) => [text, commonest.get(valueKey(text))?.replace(/\s+/g, ' ')]),
  )
  return values.map((value) => (value === null ? null : (spelling.get(value) ?? value)))
}

const negation =
  /(?<!\p{L})(no[nt]?|without|kein\p{L}*|nicht|sans|sin|senza|нет?)(?!\p{L})|(?<!\p{L})(no[nt]|un|pseudo)|[无非未否阴]/iu
const lowWords =
  /^(low|lgg?$|n$|nein|nee$|false|absent|benign|control|normal|healthy|intact|retained|alive|living|stable|good|mild|long|niedrig|baj[oa]|baix[oa]|laag|低|野生)|(wild|wt$|^neg|neg(ativ[eo]?)?$|low$|[-–]$)/
const highWords =
  /^(high|hgg?$|gbm$|glioblast|pos|yes$|y$|true|present|malign|dead|deceased|poor|severe|short)|(mut|methylated|codel|amplified|progress|recurren|relapse|pos(itive)?$|high$|\+$)/

/**
 * −1 for a word that means absent or mild, 1 for a word that means present or severe, and 0 for
 * other words.
 */
function severityOf(value: string): number {
  const key = valueKey(value)
  const words = value.replace(/(?<=\p{Lu}{2})(?=\p{Ll})|(?<=\p{Ll})(?=\p{Lu})/gu, ' ')
  return negation.test(words) || lowWords.test(key) ? -1 : Number(highWords.test(key))
}

/**
 * The different values, in the order that a reader expects: `low` before `high`, `wildtype` before
 * `mutant`, and otherwise by number or alphabet. Of two classes, the second is the positive one.
 */
export function levelsOf(values: readonly (string | null)[]): string[] {
  const levels = [...countsOf(values).keys()]
  return levels.every((level) => Number.isFinite(Number(level)))
    ? levels.sort((a, b) => Number(a) - Number(b) || naturally(a, b))
    : levels.sort((a, b) => severityOf(a) - severityOf(b) || naturally(a, b))
}
