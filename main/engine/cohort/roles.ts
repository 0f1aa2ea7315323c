import { moments } from '../learning/vectors'
import { median, placesOf } from '../statistics/descriptive'
import { countsOf } from './categories'
import { followUpWordIn, namesHospitalNumber, namesId, namesMeasurement } from './column-names'

/** What a table's column of numbers is. Only a feature may predict an outcome unasked. */
export type Role = 'feature' | 'record number' | 'follow-up'

export interface NumberColumn {
  readonly name: string
  /** In the table's order. NaN is missing. */
  readonly values: Float64Array
}

const minValues = 12
/**
 * If more columns than this look like ids or days, the table simply stores its features as whole
 * numbers.
 */
const maxSuspectColumns = 4
/**
 * A follow-up word in more column names than this, as in `followup_glcm_Contrast`, names a visit or
 * a region.
 */
const maxFollowUpColumns = 12

/** The column's known values, if all are whole numbers and none is negative. Otherwise null. */
function wholeNumbersIn({ values }: NumberColumn): Float64Array | null {
  const isCount = (value: number): boolean => Number.isNaN(value) || (value >= 0 && value % 1 === 0)
  return values.every(isCount) ? values.filter((value) => value >= 0) : null
}

/** Whether whole numbers are serial numbers, such as record ids, and not measurements. */
function areSerial(counts: Float64Array): boolean {
  const distinct = [...new Set(counts)]
  if (distinct.length < Math.max(minValues, counts.length / 12)) return false
  const sorted = Float64Array.from(distinct).sort()
  const [least, most] = [sorted[0], sorted[sorted.length - 1]]
  const isLong = least >= 1e4 && String(most).length - String(least).length <= Number(least >= 1e5)
  const rises = distinct.every((value, n) => value === sorted[n])
  // Measured values in so narrow a range would have ties and gaps by chance. Serial numbers have
  // neither.
  const span = most - least + 1
  const isEven = new Set([...placesOf(counts).values()].map(({ length }) => length)).size === 1
  const expectedTies = distinct.length ** 2 / (2 * span)
  const expectedGaps = span * Math.exp(-counts.length / span)
  const isGapless = distinct.length === span && expectedGaps > 3
  return isLong || rises || (expectedTies > 5 && isEven) || isGapless
}

/** Whether whole numbers look like days of follow-up: months to decades long, and widely spread. */
function areDays(counts: Float64Array): boolean {
  const { mean, sd } = moments(counts)
  const isInRange = median(counts) >= 60 && counts.every((days) => days < 20_000)
  return new Set(counts).size >= minValues && isInRange && sd > mean / 2
}

const isFlag = (counts: Float64Array | null | undefined): boolean =>
  Boolean(counts && new Set(counts).size === 2 && counts.every((value) => value <= 2))

/** The role of each of a table's columns of numbers, from its name and from its values. */
export function rolesOf(columns: readonly NumberColumn[]): Role[] {
  const counts = columns.map(wholeNumbersIn)
  const words = columns.map(({ name }) => followUpWordIn(name) ?? null)
  const uses = countsOf(words)
  const roles = columns.map(({ name }, j): Role => {
    if ((uses.get(words[j] ?? '') ?? Infinity) <= maxFollowUpColumns) return 'follow-up'
    return counts[j] && (namesId(name) || namesHospitalNumber(name)) ? 'record number' : 'feature'
  })
  const columnsThat = (passes: (own: Float64Array) => boolean): number[] => {
    const found = counts.flatMap((own, j) =>
      own && roles[j] === 'feature' && !namesMeasurement(columns[j].name) && passes(own) ? j : [],
    )
    return found.length <= Math.min(maxSuspectColumns, columns.length / 2) ? found : []
  }
  for (const j of columnsThat(areSerial)) roles[j] = 'record number'
  // A column of days next to a yes-or-no column is a survival time and its event, whatever their
  // names.
  for (const j of columnsThat(areDays)) {
    const partner = [j + 1, j - 1].find((k) => isFlag(counts[k]) || roles[k] === 'follow-up')
    if (partner !== undefined) roles[j] = roles[partner] = 'follow-up'
  }
  return roles
}
