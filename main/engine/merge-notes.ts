/** Notes that say the same thing with other numbers, as one. */
export interface MergedNote {
  /** With a range, such as "3–7", wherever the numbers differed. */
  readonly text: string
  /** The indices of the folds or exams that gave any of them. */
  readonly sources: readonly number[]
}

const quotedName = '"[^"]*"'
/** A number that stands alone, unlike those of `t1` and `local-sd-5`. */
const number = '(?<![\\w.-])\\d+(?:\\.\\d+)?(?!\\w)'
const namesAndNumbers = new RegExp(`(${quotedName}|${number})`)

const maxNames = 5

const isName = (part: string): boolean => part.startsWith('"')

function joinParts(parts: readonly string[]): string {
  const distinct = [...new Set(parts)]
  if (distinct.length === 1) return distinct[0]
  if (!isName(distinct[0])) {
    distinct.sort((a, b) => Number(a) - Number(b))
    return `${distinct[0]}–${distinct[distinct.length - 1]}`
  }
  const others =
    distinct.length > maxNames ? [`one of ${distinct.length - maxNames + 1} others`] : []
  const shown = [...distinct.slice(0, maxNames - others.length), ...others]
  return new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(shown)
}

/**
 * Merges the notes of several folds or exams, in the order of their first appearance. Notes with
 * different names in quotation marks stay apart, unless `acrossNames` is set: they then read
 * `"A" or "B"`.
 */
export function mergeNotes(
  bySource: readonly (readonly string[])[],
  { acrossNames = false } = {},
): MergedNote[] {
  const groups = new Map<string, { notes: Map<string, string[]>; sources: Set<number> }>()
  bySource.forEach((notes, source) => {
    for (const note of notes) {
      // The names and numbers are at the odd places, and the words between them at the even ones.
      const parts = note.split(namesAndNumbers)
      const key = parts
        .map((part, n) => (n % 2 === 0 || (isName(part) && !acrossNames) ? part : isName(part)))
        .join('\n')
      const group = groups.get(key) ?? {
        notes: new Map<string, string[]>(),
        sources: new Set<number>(),
      }
      groups.set(key, group)
      group.notes.set(note, parts)
      group.sources.add(source)
    }
  })
  return [...groups.values()].map(({ notes, sources }) => {
    const all = [...notes.values()]
    const text = all[0].map((_, n) => joinParts(all.map((parts) => parts[n]))).join('')
    return { text, sources: [...sources] }
  })
}

export const aboutRegion = (region: string, note: string): string => `Region "${region}": ${note}`
