import type { Dataset } from './dataset'
import type { Keyword } from './tags'

/**
 * The patient's identifiers in a file. They are kept in memory only, to mask them in other text.
 */
export interface Identity {
  readonly id: string
  /** Empty where the name is only a placeholder or a study code. */
  readonly nameParts: readonly string[]
  readonly birthDate: string
  /** The kinds of identifier that the file holds. */
  readonly kinds: readonly string[]
}

const otherIdentifiers: [string, Keyword[]][] = [
  ['address or telephone number', ['PatientAddress', 'PatientTelephoneNumbers']],
  ['other names or ids', ['OtherPatientNames', 'OtherPatientIDs', 'OtherPatientIDsSequence']],
  ['accession number', ['AccessionNumber']],
  ['staff names', ['ReferringPhysicianName', 'OperatorsName']],
  ['institution', ['InstitutionName']],
]

const placeholder = /^(anon(ym\w*)?|none|unknown|removed|de-?identified|patient|subject|x+)$/i

function namePartsOf(name: string, id: string): string[] {
  const isCode = /\d/.test(name) && !name.includes('^') && (name === id || !name.includes(' '))
  const parts = isCode ? [] : (name.match(/\p{L}{2,}/gu) ?? [])
  return parts.filter((part) => !placeholder.test(part))
}

export function identityOf(file: Dataset): Identity {
  const id = file.text('PatientID')
  const nameParts = namePartsOf(file.text('PatientName'), id)
  const birthDate = file.text('PatientBirthDate').replace(/\D/g, '')
  const kinds = [
    ...(nameParts.length > 0 ? ['name'] : []),
    ...(birthDate ? ['birth date'] : []),
    ...otherIdentifiers
      .filter(([, keywords]) => keywords.some((keyword) => /[^\s^]/.test(file.text(keyword))))
      .map(([kind]) => kind),
  ]
  return { id, nameParts, birthDate, kinds }
}

/**
 * Whether an id looks like a hospital number: five digits or more, in a file that has a name or
 * birth date.
 */
export function isHospitalNumber({ id, nameParts, birthDate }: Identity): boolean {
  return (nameParts.length > 0 || birthDate !== '') && id.replace(/\D/g, '').length >= 5
}

/** Free text with the patient's name and birth date, in its usual spellings, masked. */
export function withoutName(text: string, { nameParts, birthDate }: Identity): string {
  const [, century, year, month, day] = /^(\d\d)(\d\d)(\d\d)(\d\d)$/.exec(birthDate) ?? []
  const years = `(${century})?${year}`
  const dates = century
    ? [
        [years, month, day],
        [day, month, years],
        [month, day, years],
      ]
    : []
  const patterns = [
    // Match a short name such as Li only as a whole word, except in scripts that may have no
    // spaces.
    ...nameParts.map((part) =>
      part.length > 3 || /\p{Lo}/u.test(part) ? part : `(?<!\\p{L})${part}(?!\\p{L})`,
    ),
    ...dates.map((parts) => parts.join('[-./_ ]?')),
  ]
  return patterns.length === 0 ? text : text.replace(new RegExp(patterns.join('|'), 'giu'), '*')
}

/**
 * Masks the patient's identifiers in a description or a segment's name, so that it can be shown or
 * stored.
 */
export function withoutIdentity(text: string, identity: Identity): string {
  return withoutName(
    isHospitalNumber(identity) ? text.replaceAll(identity.id, '*') : text,
    identity,
  )
}
