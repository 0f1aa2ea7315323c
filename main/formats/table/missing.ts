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
  return (
    text.length <= longestMissingWord &&
    missingWords.has(text.toLowerCase().replace(/^\[(.*)\]$/, '$1'))
  )
}

/** Among numbers, Python's `None` and an infinity are missing too. Among words, "none" is an answer. */
export function isMissingNumber(text: string): boolean {
  return isMissing(text) || /^(none|[+-]?inf(inity)?|-nan)$/i.test(text)
}
