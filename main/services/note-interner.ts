/**
 * Returns a function that reuses one array for equal lists of notes. This saves memory, since most
 * exams get the same notes.
 */
export function noteInterner(): (sentences: readonly string[]) => readonly string[] {
  const known = new Map<string, readonly string[]>()
  return (sentences) => {
    const text = sentences.join('\n')
    const shared = known.get(text) ?? sentences
    known.set(text, shared)
    return shared
  }
}
