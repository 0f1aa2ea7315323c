import type { CountedLabel, LabelNaming } from '../../engine/image/labels'
import type { Grid } from '../../engine/image/volume'

/** The allow-listed DICOM attributes of a scan, by keyword. */
export type TechnicalTags = Readonly<Record<string, string | number>>

/** One image among a folder's DICOM files. */
export interface DicomSelection {
  readonly filePaths: readonly string[]
  readonly imageKey: string
}

export interface StoreRequest {
  readonly sourcePath: string
  /** The volume is written in this folder, as `<key>.nrrd`. */
  readonly volumesPath: string
}

export interface StoredScan {
  readonly key: string
  readonly grid: Grid
  readonly frames: number
  readonly secondsPerFrame: number | null
  readonly tags: TechnicalTags
  /** The kinds of identifier that the source holds and the copy does not, such as `name`. */
  readonly identifiers: readonly string[]
}

export interface StoredSegmentation {
  readonly key: string
  readonly grid: Grid
  readonly labels: readonly CountedLabel[]
}

export interface ImagingJobs {
  'imaging.storeScan': (input: StoreRequest) => StoredScan
  'imaging.storeSegmentation': (
    input: StoreRequest & { readonly imageGrid?: Grid; readonly naming?: LabelNaming },
  ) => StoredSegmentation
}
