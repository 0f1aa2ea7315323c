import { type Column, knownRows, type Outcome, takeNumbers } from '../learning/dataset'
import { correlation, type Numbers, ranks } from '../statistics/descriptive'

/** With fewer rows than this, a column could agree with the outcome by chance. */
const minRows = 12
/** Times in other units, even rounded to whole months, rank almost exactly alike. */
const sameRanking = 0.995

/** Whether each value of one goes with exactly one value of the other. */
function isRecoding(values: Numbers, codes: Numbers): boolean {
  const pairs = new Set(Array.from(values, (value, i) => `${value} ${codes[i]}`)).size
  return pairs > 1 && [values, codes].every((own) => new Set(Array.from(own)).size === pairs)
}

/**
 * Whether a column's value can be worked out from the class, as with a 0/1 column for one of three
 * classes.
 */
function followsFrom(classes: readonly unknown[], values: Float64Array, rows: Int32Array): boolean {
  const valueOf = new Map<unknown, number>()
  for (const row of rows) {
    if ((valueOf.get(classes[row]) ?? values[row]) !== values[row]) return false
    valueOf.set(classes[row], values[row])
  }
  // The first row of each class always agrees with itself, so do not count it as evidence.
  return rows.length - valueOf.size >= minRows && new Set(valueOf.values()).size > 1
}

function hasMoreValuesThan(values: Float64Array, most: number): boolean {
  const seen = new Set<number>()
  return values.some((value) => seen.add(value).size > most)
}

/**
 * Tells whether a column is the class, the event or the time, in another coding or unit.
 * `unmerged` is each row's value, where a class may be made of several.
 */
export function copiesOutcome(
  outcome: Outcome,
  unmerged?: readonly unknown[],
): (column: Column) => boolean {
  const classes = outcome.kind === 'classes' && (unmerged ?? [...outcome.labels])
  const codes = Float64Array.from(outcome.kind === 'classes' ? outcome.labels : outcome.events)
  const codeCount = outcome.kind === 'classes' ? outcome.classes.length : 2
  const days = outcome.kind === 'survival' && { values: outcome.days, ranks: ranks(outcome.days) }
  return ({ values, role }) => {
    const rows = knownRows(values)
    if (rows.length < Math.min(minRows, values.length)) return false
    const own = takeNumbers(values, rows)
    if (!hasMoreValuesThan(own, codeCount) && isRecoding(own, takeNumbers(codes, rows))) return true
    // The user chose each covariate, and it may rightly follow from the class, as IDH does from a
    // diagnosis.
    if (classes && role === 'feature' && followsFrom(classes, values, rows)) return true
    if (!days) return false
    const dayRanks =
      rows.length < values.length ? ranks(takeNumbers(days.values, rows)) : days.ranks
    return Math.abs(correlation(ranks(own), dayRanks)) > sameRanking
  }
}
