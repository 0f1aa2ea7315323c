import { randomUUID } from 'node:crypto'
import { data } from 'dcmjs'
import { version } from '../../../package.json'
import { FileError } from '../image/file-error'
import { readHeader } from './dataset'
import type { Slice } from './slices'
import type { Keyword } from './tags'

/** Attributes by their keywords in PS3.6. A sequence is an array of these. */
export type Attributes = Readonly<Record<string, unknown>>

/** The series that a new object refers to, and whose patient and study it joins. */
export interface SourceSeries {
  /** In order of position. For a dynamic series, the slices of its first time point. */
  readonly slices: readonly Slice[]
  /** The attributes of the patient, the study and the frame of reference. */
  readonly shared: Readonly<Partial<Record<Keyword, string>>>
  readonly isLossy: boolean
  /** The attributes by which an item refers to the image that holds a slice. */
  readonly referenceTo: (slice: Slice) => Attributes
}

export const manufacturer = 'Gyrus'

/** A UID made from a UUID needs no registered root (PS3.5 B.2). */
export const newUid = (): string => `2.25.${BigInt(`0x${randomUUID().replaceAll('-', '')}`)}`

const implementationUid = '2.25.211093405476361785209148627703514898422'

/** A decimal string holds 16 characters. */
export const decimals = (values: readonly number[]): number[] =>
  values.map((value) => Number(value.toFixed(6)) + 0)

/** A long string holds 64 bytes in some readers, and a backslash would split it. */
export function longString(text: string): string {
  const bytes = Buffer.from(text.replace(/[\\\p{Cc}]/gu, ' '))
  return bytes.toString('utf8', 0, 64).replace(/\uFFFD$/, '')
}

export function code(value: string, scheme: string, meaning: string): Attributes[] {
  return [{ CodeValue: value, CodingSchemeDesignator: scheme, CodeMeaning: meaning }]
}

const [anyText, shortText, dateText] = [/^/, /^.{0,16}$/, /^\d{8}$/]

/**
 * The attributes copied from the source. A value that breaks the standard is left empty, which is
 * allowed for these.
 */
const sharedForms: readonly (readonly [Keyword, RegExp])[] = [
  ['PatientName', anyText],
  ['PatientID', anyText],
  ['PatientBirthDate', dateText],
  ['PatientSex', /^[MFO]$/],
  ['StudyInstanceUID', anyText],
  ['StudyDate', dateText],
  ['StudyTime', /^\d\d(\d\d(\d\d(\.\d{1,6})?)?)?$/],
  ['StudyID', shortText],
  ['AccessionNumber', shortText],
  ['ReferringPhysicianName', anyText],
  ['FrameOfReferenceUID', anyText],
]

export function sourceSeries(path: string, slices: readonly Slice[]): SourceSeries {
  const file = readHeader(slices[0].path)
  const needed = [
    'SOPClassUID',
    'SOPInstanceUID',
    'SeriesInstanceUID',
    'StudyInstanceUID',
    'FrameOfReferenceUID',
  ] as const
  const lacking = needed.find((keyword) => file.text(keyword) === '')
  if (lacking) {
    throw new FileError(
      path,
      `it has no ${lacking}, so nothing can refer to it. Give the series as the archive holds it.`,
    )
  }
  const issuer = file.text('IssuerOfPatientID')
  const isMultiFrame = file.element('PerFrameFunctionalGroupsSequence') !== undefined
  return {
    slices,
    shared: {
      ...Object.fromEntries(
        sharedForms.map(([keyword, form]) => [
          keyword,
          form.test(file.text(keyword)) ? file.text(keyword) : '',
        ]),
      ),
      ...(issuer && { IssuerOfPatientID: issuer }),
    },
    isLossy: file.text('LossyImageCompression') === '01',
    referenceTo: ({ instanceUid, frame }) => ({
      ReferencedSOPClassUID: file.text('SOPClassUID'),
      ReferencedSOPInstanceUID: instanceUid,
      ...(isMultiFrame && { ReferencedFrameNumber: frame + 1 }),
    }),
  }
}

/** The local date and time, as DICOM writes them. */
export function now(): { date: string; time: string } {
  const local = new Date(Date.now() - 60_000 * new Date().getTimezoneOffset())
  const digits = local.toISOString().replace(/\D/g, '')
  return { date: digits.slice(0, 8), time: digits.slice(8, 14) }
}

/** A file that is a new series in the source's study. */
export function encodeDicom(
  source: SourceSeries,
  sopClassUid: string,
  transferSyntax: string,
  attributes: Attributes,
): Uint8Array {
  const { denaturalizeDataset } = data.DicomMetaDictionary
  const instanceUid = newUid()
  const { date, time } = now()
  const file = new data.DicomDict(
    denaturalizeDataset({
      FileMetaInformationVersion: Uint8Array.of(0, 1).buffer,
      MediaStorageSOPClassUID: sopClassUid,
      MediaStorageSOPInstanceUID: instanceUid,
      TransferSyntaxUID: transferSyntax,
      ImplementationClassUID: implementationUid,
      ImplementationVersionName: `GYRUS ${version}`,
    }),
  )
  file.dict = denaturalizeDataset({
    ...source.shared,
    SpecificCharacterSet: 'ISO_IR 192',
    SOPClassUID: sopClassUid,
    SOPInstanceUID: instanceUid,
    SeriesInstanceUID: newUid(),
    SeriesNumber: 9000,
    SeriesDescription: 'Gyrus segmentation (research use only)',
    SeriesDate: date,
    SeriesTime: time,
    InstanceNumber: 1,
    PositionReferenceIndicator: '',
    Manufacturer: manufacturer,
    ManufacturerModelName: manufacturer,
    DeviceSerialNumber: '0',
    SoftwareVersions: version,
    ...attributes,
  })
  return new Uint8Array(file.write())
}
