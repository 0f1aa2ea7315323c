import type { Column, Outcome } from '../learning/dataset'
import { correlation, indices, type Numbers, ranks } from '../statistics/descriptive'

/** With fewer rows than this, a column could agree with the outcome by chance. */
const fewestRows = 12
/** Times in other units, even rounded to whole months, rank almost exactly alike. */
const sameRanking = 0.995

/** Names of what is known only once follow-up has ended, and so gives survival away. */
export const followUp =
  /surviv|follow[ _-]?up|death|disease[ _-]?free|progression|(^|[^a-z])(dead|alive|os|pfs|dfs)([^a-z]|$)/i

/** Whether each value of one goes with exactly one value of the other. */
function isRecoding(values: Numbers, codes: Numbers): boolean {
  const pairs = new Set(Array.from(values, (value, i) => `${value} ${codes[i]}`)).size
  return pairs > 1 && [values, codes].every((own) => new Set(Array.from(own)).size === pairs)
}

/** Whether a column is the class, the event or the time, in another coding or unit. */
export function copiesOutcome({ values }: Column, outcome: Outcome): boolean {
  const rows = indices(values.length).filter((row) => Number.isFinite(values[row]))
  if (rows.length < Math.min(fewestRows, values.length)) return false
  const present = (own: Numbers): Float64Array => Float64Array.from(rows, (row) => own[row])
  const own = present(values)
  const codes = outcome.kind === 'classes' ? outcome.labels : outcome.events
  const codeCount = outcome.kind === 'classes' ? outcome.classes.length : 2
  if (new Set(own).size <= codeCount && isRecoding(own, present(codes))) return true
  return (
    outcome.kind === 'survival' &&
    Math.abs(correlation(ranks(own), ranks(present(outcome.days)))) > sameRanking
  )
}
