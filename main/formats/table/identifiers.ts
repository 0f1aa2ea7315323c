import {
  namesDate,
  namesHospitalNumber,
  namesPersonalDetail,
} from '../../engine/cohort/column-names'
import { isDate } from '../../engine/cohort/dates'
import { plainName, type TableColumn } from './table'

/** A hospital id names a site if patients share it. Otherwise it identifies a patient. */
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

/**
 * Whether a column has dates. DICOM dates (20110403) and spreadsheet day counts are read as
 * numbers, so check those too.
 */
export function holdsDates(column: TableColumn): boolean {
  const { type, numbers } = column
  if (namesDate(column.name) && numbers?.filter(Number.isFinite).every(isDayCount)) return true
  if (!numbers?.some((value) => value > 1e7)) return type === 'date'
  return 2 * column.texts.filter(isDate).length > numbers.filter(Number.isFinite).length
}
