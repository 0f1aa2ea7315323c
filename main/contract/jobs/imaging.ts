import type { CohortLabel } from '../../engine/image/cohort-labels'
import type { CountedLabel } from '../../engine/image/labels'
import type { ImageGeometry, MaskPlacement } from '../../engine/image/mask-grid'
import type { Grid } from '../../engine/image/volume'
import type { ConversionRequest, DicomFormat } from '../api/imaging'
import type { FolderScan, SequenceRule } from '../folder'
import type { Conversion, DicomSelection, TechnicalTags } from '../images'

export interface StoreRequest {
  readonly sourcePath: string
  /** The folder to write `<key>.nrrd` in. If absent, the volume is only described. */
  readonly volumesPath?: string
  /** Used in messages in place of the path, if the path may contain a name. */
  readonly shownAs?: string
}

export interface StoredVolume {
  readonly key: string
  /** False if the workspace already had an undamaged copy. */
  readonly wasWritten: boolean
}

export interface StoredScan extends StoredVolume {
  readonly geometry: ImageGeometry
  readonly notes: readonly string[]
  readonly frames: number
  readonly secondsPerFrame: number | null
  readonly tags: TechnicalTags
  /** The kinds of identifier that the source holds and the copy does not, such as `name`. */
  readonly identifiers: readonly string[]
}

export interface StoredSegmentation extends StoredVolume {
  readonly grid: Grid
  readonly labels: readonly CountedLabel[]
  readonly notes: readonly string[]
}

/** A DICOM series that a stored scan may have been imported from. */
export interface SourceCandidate {
  readonly dicom: DicomSelection
  /** Identifies the patient and DICOM study that the series belongs to. */
  readonly study: string
  readonly storedPath: string
}

export type KeyRow = readonly [id: string, pseudonym: string]

export interface ImagingJobs {
  'imaging.convert': (input: ConversionRequest & { readonly resourcesPath: string }) => Conversion
  /** Writes a stored mask as DICOM that refers to its source series. Gives the notes. */
  'imaging.exportDicom': (input: {
    readonly volumePath: string
    readonly labels: readonly CountedLabel[]
    readonly cohortLabels: readonly CohortLabel[]
    readonly isAutomatic: boolean
    readonly candidates: readonly SourceCandidate[]
    readonly format: DicomFormat
    readonly path: string
  }) => readonly string[]
  'imaging.scanFolder': (input: { readonly path: string }) => FolderScan
  /** A PNG picture of the middle slice, as a data URL. */
  'imaging.thumbnail': (input: { readonly path: string; readonly dicom?: DicomSelection }) => string
  /**
   * Stores a defaced copy of a stored scan, and returns its key. Voxels in the masks at `keptPaths`
   * are kept.
   */
  'imaging.defaceScan': (
    input: StoreRequest & { readonly keptPaths: readonly string[]; readonly resourcesPath: string },
  ) => string
  'imaging.readRules': (input: { readonly path: string }) => SequenceRule[]
  /** No rows where the file does not exist yet. */
  'imaging.readKey': (input: { readonly path: string }) => KeyRow[]
  'imaging.extendKey': (input: { readonly path: string; readonly rows: readonly KeyRow[] }) => void
  'imaging.storeScan': (input: StoreRequest & { readonly dicom?: DicomSelection }) => StoredScan
  'imaging.storeSegmentation': (
    input: StoreRequest & {
      /** The scans of the mask's exam. */
      readonly scans?: readonly ImageGeometry[]
      /** The grid of the series that a DICOM segmentation refers to. */
      readonly imageGrid?: Grid
      readonly placement?: MaskPlacement
    },
  ) => StoredSegmentation
}
