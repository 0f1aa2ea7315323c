import type { CountedNote } from '../contract/run'
import { type MergedNote, mergeNotes } from '../engine/merge-notes'
import { someOf } from '../engine/message'
import { placesOf } from '../engine/statistics/descriptive'

const maxNamed = 5

/** One note for all the regions of which the same exams were told the same thing. It reads what `aboutRegion` writes. */
function acrossRegions(notes: readonly MergedNote[]): MergedNote[] {
  const parsed = notes.map((note) => {
    const [, region, rest] = /^Region ("[^"]*"): (.*)$/s.exec(note.text) ?? [
      undefined,
      '',
      note.text,
    ]
    return { ...note, region, rest }
  })
  const alike = placesOf(
    parsed.map(({ region, rest, sources }) => [!region, rest, sources].join('\n')),
  )
  return [...alike.values()].map((places) => {
    const { text, rest, sources } = parsed[places[0]]
    const regions = someOf(places.map((n) => parsed[n].region))
    return { text: places.length > 1 ? `Regions ${regions}: ${rest}` : text, sources }
  })
}

export function countNotes(
  exams: readonly { readonly subject: string; readonly notes: readonly string[] }[],
): CountedNote[] {
  return acrossRegions(mergeNotes(exams.map(({ notes }) => notes))).map(({ text, sources }) => ({
    text,
    exams: sources.length,
    ...(sources.length < exams.length && {
      subjects: sources.slice(0, maxNamed).map((n) => exams[n].subject),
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
