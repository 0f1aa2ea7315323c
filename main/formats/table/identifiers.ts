import { isDate } from '../../engine/cohort/dates'
import { plainName, type TableColumn } from './table'

const identifying =
  /^(((patient|pt|pat|subject)('?s)?)?(first|last|full|family|given|middle|sur|fore|maiden)?(name|initials)|nameof(the)?patient|(patient'?s?|pt)?(dob|dateofbirth|birth(date|day|dt)|mrn#?)|(medicalrecord|hospital|nhs|accession|socialsecurity|insurance)(num(ber)?|n[or]|#)|accession(id)?|ssn|(home|street|email)?address|(tele)?phone(number)?|email|post(al)?code|zip(code)?)$/

/** A hospital's id is a site's where patients share it, and otherwise a patient's. */
function isHospitalNumber({ name, texts }: TableColumn, ids: readonly string[]): boolean {
  return (
    /^(hospital|nhs|medicalrecord)id$/.test(plainName(name)) &&
    2 * new Set(texts).size > new Set(ids).size
  )
}

export const isIdentifier = (column: TableColumn, ids: readonly string[]): boolean =>
  identifying.test(plainName(column.name)) || isHospitalNumber(column, ids)

/** Dates as DICOM writes them, 20110403, have been read as numbers. */
export function holdsDates({ type, texts, numbers }: TableColumn): boolean {
  if (!numbers?.some((value) => value > 1e7)) return type === 'date'
  return 2 * texts.filter(isDate).length > numbers.filter(Number.isFinite).length
}
