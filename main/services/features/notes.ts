import { groupBy } from '../../rules/group-by'
import type { JobOutput } from '../../contract/jobs'
import type { Note } from '../../contract/messages'

const mostNamed = 3

/** An extraction's own notes, and one line for each reason why features are missing. */
export function notesOn({ notes, reasons }: JobOutput<'features.extract'>): Note[] {
  const missing = [...groupBy(Object.keys(reasons), (name) => reasons[name])].map(
    ([reason, names]) => {
      const more = names.length > mostNamed ? ` and ${names.length - mostNamed} more` : ''
      return `Missing, because ${reason}: ${names.slice(0, mostNamed).join(', ')}${more}.`
    },
  )
  return [...notes, ...missing]
}
