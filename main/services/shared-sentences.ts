/** Gives one copy of each list of sentences, since most exams of a cohort are told the same. */
export function sharedSentences(): (sentences: readonly string[]) => readonly string[] {
  const known = new Map<string, readonly string[]>()
  return (sentences) => {
    const text = sentences.join('\n')
    const shared = known.get(text) ?? sentences
    known.set(text, shared)
    return shared
  }
}
