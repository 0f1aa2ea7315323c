import type { FeatureVector } from '../../engine/features/extract'
import type { FeatureSettings } from '../../engine/features/settings'
import type { MaskPlacement } from '../../engine/image/mask-grid'
import type { Note } from '../messages'

/** What a parameter file holds. */
export interface FeatureParams {
  readonly settings: FeatureSettings
  /** A PyRadiomics file's `label` and `label_channel`. */
  readonly label?: number
  readonly layer?: number
  /** A PyRadiomics file's `correctMask`, which is false where it gives only a `geometryTolerance`. */
  readonly correctMask?: boolean
  readonly geometryTolerance?: number
  readonly notes: readonly Note[]
}

/** One image with its region. */
export interface FeatureCase {
  readonly imagePath: string
  readonly maskPath: string
  readonly brainPath?: string
  /** Values or names, separated by commas, or `all`. It overrides the parameter file's. */
  readonly label?: string
  readonly layer?: number
  readonly maskPlacement?: MaskPlacement
}

export interface BatchRow {
  /** Counted as a spreadsheet does. */
  readonly number: number
  readonly cells: readonly string[]
  /** The case, or an error message if the row does not name one. */
  readonly case: FeatureCase | string
}

export interface Batch {
  readonly header: readonly string[]
  readonly rows: readonly BatchRow[]
  readonly notes: readonly Note[]
}

export interface FeatureTable {
  readonly header: readonly string[]
  readonly names: readonly string[]
  /** A case that failed has no values. */
  readonly rows: readonly {
    readonly cells: readonly string[]
    readonly values: Float64Array | null
  }[]
}

export interface FeatureJobs {
  /** With no path, the default settings. */
  'features.readParams': (input: { path?: string }) => FeatureParams & { names: readonly string[] }
  'features.readBatch': (input: { path: string }) => Batch
  /** `inputPaths` are the paths listed in a table. The call's paths have already been checked. */
  'features.checkOutput': (input: { path: string; inputPaths?: (string | undefined)[] }) => void
  'features.extract': (
    input: FeatureCase & { params: FeatureParams },
  ) => Pick<FeatureVector, 'values' | 'reasons'> & { notes: readonly Note[] }
  /**
   * Returns the text if there is no `path`. With `flat`, the JSON is a single object of one case's
   * features.
   */
  'features.write': (
    input: FeatureTable & { format: 'csv' | 'json'; flat: boolean; path?: string },
  ) => string
  'features.maps': (input: FeatureCase & { params: FeatureParams; outPath: string }) => {
    paths: string[]
    notes: Note[]
  }
}
