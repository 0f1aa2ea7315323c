import {
  namesDate,
  namesHospitalNumber,
  namesPersonalDetail,
} from '../../engine/cohort/column-names'
import { isDate } from '../../engine/cohort/dates'
import { plainName, type TableColumn } from './table'

/** A hospital's id is a site's where patients share it, and otherwise a patient's. */
function isHospitalNumber(column: TableColumn, ids: readonly string[]): boolean {
  return (
    /^(hospital|nhs|medicalrecord)id$/.test(plainName(column.name)) &&
    2 * new Set(column.texts).size > new Set(ids).size
  )
}

export const isIdentifier = (column: TableColumn, ids: readonly string[]): boolean =>
  namesPersonalDetail(column.name) ||
  namesHospitalNumber(column.name) ||
  isHospitalNumber(column, ids)

/** A spreadsheet counts days from 1900, and saves that count where a cell has no date format. */
const isDayCount = (value: number): boolean => value > 20_000 && value < 60_000

/** Dates as DICOM writes them, 20110403, or as counts of days have been read as numbers. */
export function holdsDates(column: TableColumn): boolean {
  const { type, numbers } = column
  if (namesDate(column.name) && numbers?.filter(Number.isFinite).every(isDayCount)) return true
  if (!numbers?.some((value) => value > 1e7)) return type === 'date'
  return 2 * column.texts.filter(isDate).length > numbers.filter(Number.isFinite).length
}
