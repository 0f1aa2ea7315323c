import { mergeNotes } from '../../merge-notes'

const mostNotes = 10

/** What the fits had to work round, commonest first. */
export function foldWarnings(folds: readonly { readonly notes: readonly string[] }[]): string[] {
  return mergeNotes(
    folds.map(({ notes }) => notes),
    { acrossNames: true },
  )
    .sort((a, b) => b.sources.length - a.sources.length)
    .slice(0, mostNotes)
    .map(({ text, sources }) => `In ${sources.length} of ${folds.length} folds: ${text}`)
}

/** Results keep all their warnings in one list, and these are known by how they begin. */
export const isFoldWarning = (warning: string): boolean => /^In \d+ of \d+ folds: /.test(warning)
