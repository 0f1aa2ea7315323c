import { groupBy } from '../../rules/group-by'
import type { JobOutput } from '../../contract/jobs'
import type { Note } from '../../contract/messages'

const maxNamesShown = 3

/** An extraction's notes, plus one line for each reason why features are missing. */
export function notesOn({ notes, reasons }: JobOutput<'features.extract'>): Note[] {
  const missing = [...groupBy(Object.keys(reasons), (name) => reasons[name])].map(
    ([reason, names]) => {
      const more = names.length > maxNamesShown ? ` and ${names.length - maxNamesShown} more` : ''
      return `Missing, because ${reason}: ${names.slice(0, maxNamesShown).join(', ')}${more}.`
    },
  )
  return [...notes, ...missing]
}
