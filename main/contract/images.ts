import type { CountedLabel } from '../engine/image/labels'
import type { Grid } from '../engine/image/volume'
import type { Note } from './messages'

/** The allow-listed DICOM attributes of a scan, by keyword. */
export type TechnicalTags = Readonly<Record<string, string | number>>

/** One image among a folder's DICOM files. */
export interface DicomSelection {
  readonly filePaths: readonly string[]
  readonly imageKey: string
}

export interface Conversion {
  readonly grid: Grid
  readonly frames: number
  /** Null for a scan. */
  readonly labels: readonly CountedLabel[] | null
  readonly notes: readonly Note[]
}
