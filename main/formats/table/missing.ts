const missingWords = new Set([
  ...[
    '',
    '-',
    '--',
    '–',
    '—',
    '.',
    '?',
    'na',
    'n/a',
    'n.a.',
    '<na>',
    'nan',
    'nat',
    'null',
    'missing',
  ],
  ...['unknown', 'not available', 'not applicable', 'not reported', 'not evaluated'],
  ...['#n/a', '#div/0!', '#value!', '#num!', '#ref!', '#name?', '#null!'],
])

const longestMissingWord = 20

/** TCGA puts its words for a missing value in square brackets. */
export function isMissing(text: string): boolean {
  if (text.length > longestMissingWord) return false
  const word = text.startsWith('[') && text.endsWith(']') ? text.slice(1, -1) : text
  return missingWords.has(word.toLowerCase())
}

/**
 * Returns a test for missing cells in a text column. If the column has `+`, a minus sign means
 * negative and not missing.
 */
export function missingAmong(texts: readonly string[]): (text: string) => boolean {
  let hasPlus: boolean | undefined
  const isNegative = (text: string): boolean =>
    /^[-–]$/.test(text) && (hasPlus ??= texts.some((other) => /^\++$/.test(other)))
  return (text) => isMissing(text) && !isNegative(text)
}

/** Among numbers, Python's `None` and an infinity are missing too. Among words, "none" is an answer. */
export function isMissingNumber(text: string): boolean {
  return isMissing(text) || /^(none|[+-]?inf(inity)?|-nan)$/i.test(text)
}
