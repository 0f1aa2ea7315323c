import type { Range } from '../../main/engine/editing/appearance'
import type { Volume } from '../../main/engine/image/volume'
import type { LoadedScan } from './volumes'

/** A scan or an overlay as it is shown now. */
export interface Picture {
  readonly name: string
  readonly key: string
  readonly scan: LoadedScan
  /** The frame that is shown. */
  readonly volume: Volume
  readonly range: Range
  /** Whether this is a preprocessed copy, rather than the scan as imported. */
  readonly prepared: boolean
  /** Whether it is placed by its header alone, because registration is pending or failed. */
  readonly isByHeader: boolean
}
