import { InputError } from '../../contract/errors'
import { isPseudonym } from '../../rules/cohort-names'
import { groupBy } from '../../rules/group-by'
import { datePattern } from '../../engine/cohort/visit'
import { missingAmong } from '../table/missing'
import type { Table, TableColumn } from '../table/table'
import type { Owner } from './owners'

/** Each value that a column holds, with the number of people who have it. */
function peopleCountByValue({ texts }: TableColumn, owners: readonly Owner[]): Map<string, number> {
  const isMissing = missingAmong(texts)
  const cells = owners.flatMap(({ id, rows }) => rows.map((row) => ({ id, text: texts[row] })))
  const byValue = groupBy(
    cells.filter(({ text }) => !isMissing(text)),
    ({ text }) => text,
  )
  return new Map([...byValue].map(([text, own]) => [text, new Set(own.map(({ id }) => id)).size]))
}

const wordCount = (text: string): number => text.split(/\s+/).length

/** Matches `Doe, Jane`, `DOE^JANE`, `H0012345` or an email address. */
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

/** Whether a column's values are free text or could identify a person, whatever its name. */
function isPersonal(column: TableColumn, owners: readonly Owner[]): boolean {
  const holders = peopleCountByValue(column, owners)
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
  // Free-text notes on a few patients, where the others have a word such as "none".
  const phrases = singles.filter((text) => wordCount(text) >= 3)
  return (
    (phrases.length >= 3 && 2 * phrases.length >= holders.size) ||
    phrases.some((text) => wordCount(text) >= 6)
  )
}

/** An exam's name is stored as written, so it must not contain a date or an original id. */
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
 * The columns that a pseudonymised cohort stores only on request. A feature such as energy may look
 * like a record number, so columns between other features are not checked.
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
