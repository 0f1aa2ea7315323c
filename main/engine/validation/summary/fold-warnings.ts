import { mergeNotes } from '../../merge-notes'

const mostNotes = 10

/** The notes from the folds' fits, the most common first. */
export function foldWarnings(folds: readonly { readonly notes: readonly string[] }[]): string[] {
  return mergeNotes(
    folds.map(({ notes }) => notes),
    { acrossNames: true },
  )
    .sort((a, b) => b.sources.length - a.sources.length)
    .slice(0, mostNotes)
    .map(({ text, sources }) => `In ${sources.length} of ${folds.length} folds: ${text}`)
}

/** Results keep all warnings in one list, so a fold's warning is recognised by its first words. */
export const isFoldWarning = (warning: string): boolean => /^In \d+ of \d+ folds: /.test(warning)
