import { mergeNotes } from './merge-notes'

/** Something that happened to some of a run's exams. */
export interface CountedNote {
  readonly text: string
  readonly exams: number
  /** The first few of them by the cohort's codes, unless it happened to all. Older runs lack this. */
  readonly subjects?: readonly string[]
}

const mostNamed = 5

export function countNotes(
  exams: readonly { readonly subject: string; readonly notes: readonly string[] }[],
): CountedNote[] {
  return mergeNotes(exams.map(({ notes }) => notes)).map(({ text, sources }) => ({
    text,
    exams: sources.length,
    ...(sources.length < exams.length && {
      subjects: sources.slice(0, mostNamed).map((n) => exams[n].subject),
    }),
  }))
}

/** As in `The region "core" is empty (2 of 24 exams: P07, P12).` */
export function countedNoteText(
  { text, exams, subjects = [] }: CountedNote,
  total: number,
): string {
  const more = exams > subjects.length ? ` and ${exams - subjects.length} more` : ''
  const who = subjects.length > 0 ? `: ${subjects.join(', ')}${more}` : ''
  return `${text.replace(/\.$/, '')} (${exams} of ${total} exams${who}).`
}
