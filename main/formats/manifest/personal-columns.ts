import { InputError } from '../../contract/errors'
import { isPseudonym } from '../../rules/cohort-names'
import { groupBy } from '../../rules/group-by'
import { datePattern } from '../../engine/cohort/visit'
import { missingAmong } from '../table/missing'
import type { Table, TableColumn } from '../table/table'
import type { Owner } from './owners'

/** Each value that a column holds, with the number of people who have it. */
function holdersOf({ texts }: TableColumn, owners: readonly Owner[]): Map<string, number> {
  const isMissing = missingAmong(texts)
  const cells = owners.flatMap(({ id, rows }) => rows.map((row) => ({ id, text: texts[row] })))
  const byValue = groupBy(
    cells.filter(({ text }) => !isMissing(text)),
    ({ text }) => text,
  )
  return new Map([...byValue].map(([text, own]) => [text, new Set(own.map(({ id }) => id)).size]))
}

const wordCount = (text: string): number => text.split(/\s+/).length

/** `Doe, Jane`, `DOE^JANE`, `H0012345` or an address for mail. */
const nameOrCode = /\p{Lu}[\p{L}.'-]*[,^\s]+\p{Lu}|\d{4}|@/u

/** Record numbers are long, or all of one length. Measurements, counts of days and years are not. */
function areRecordNumbers(values: readonly string[]): boolean {
  if (!values.every((text) => /^\d+$/.test(text))) return false
  const lengths = values.map(({ length }) => length).sort((a, b) => a - b)
  const isOneLength = lengths[0] === lengths.at(-1)
  const areYears = values.every((text) => /^(19|20)\d\d$/.test(text))
  if (lengths[lengths.length >> 1] >= 6) return true
  return isOneLength && !areYears && lengths[0] >= (values.length >= 5 ? 4 : 5)
}

/** Whether a column's values, whatever it is called, are free text or could single out a person. */
function isPersonal(column: TableColumn, owners: readonly Owner[]): boolean {
  const holders = holdersOf(column, owners)
  const singles = [...holders].filter(([, count]) => count === 1).map(([text]) => text)
  const cellCount = [...holders.values()].reduce((sum, count) => sum + count, 0)
  const isUnique = singles.length > 0 && singles.length >= 0.7 * cellCount
  // One person's visits may be listed under two or three ids.
  const isRare = holders.size >= 10 && 3 * holders.size >= cellCount
  const values = [...holders.keys()]
  if (column.type === 'number') return (isUnique || isRare) && areRecordNumbers(values)
  if (column.type === 'text' || (isUnique && singles.length >= 3)) return true
  if (
    (isUnique || isRare) &&
    2 * values.filter((text) => nameOrCode.test(text)).length >= values.length
  )
    return true
  // Notes on a few patients, among others that say "none".
  const phrases = singles.filter((text) => wordCount(text) >= 3)
  return (
    (phrases.length >= 3 && 2 * phrases.length >= holders.size) ||
    phrases.some((text) => wordCount(text) >= 6)
  )
}

/** An exam's name is stored as it is written, so it must not give away what a pseudonym hides. */
export function refuseRevealingExams(table: Table, owners: readonly Owner[]): void {
  const revealing = owners.find(
    ({ id, exam }) =>
      exam !== null &&
      (datePattern.test(exam) || (id.length > 3 && exam.includes(id) && !isPseudonym(id))),
  )
  if (!revealing) return
  throw new InputError(
    `${table.path}, row ${table.rowNumbers[revealing.rows[0]]}: the exam's name holds a date or the patient's id, and the cohort is pseudonymised. Name the exams like "preop", or give a column of dates alone.`,
  )
}

/**
 * The columns that a pseudonymised cohort takes only by choice. A feature such as energy may be a
 * long whole number too, so those that lie among other features are not suspected.
 */
export function personalColumns(
  variables: readonly TableColumn[],
  features: readonly TableColumn[],
  owners: readonly Owner[],
): TableColumn[] {
  const hasFractions = ({ numbers }: TableColumn): boolean =>
    Boolean(numbers?.some((value) => value % 1 > 0))
  const [first, last] = [features.findIndex(hasFractions), features.findLastIndex(hasFractions)]
  const outer = features.filter((_, place) => place < first || place > last)
  return [...variables, ...outer].filter((column) => isPersonal(column, owners))
}
