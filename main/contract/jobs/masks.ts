import type { Agreement } from '../../engine/image/agreement'
import type { CountedLabel } from '../../engine/image/labels'
import type { Label } from '../../engine/image/volume'

/** A mask in a file of any format. */
export interface MaskFile {
  readonly path: string
  /** The scan that it lies on, for an RTSTRUCT, which has no grid of its own. */
  readonly imagePath?: string
}

export interface MaskJobs {
  'masks.readLabels': (input: MaskFile) => CountedLabel[]
  /** The first of some scans whose voxels a mask shares, or else the first of all. */
  'masks.findCanvas': (input: {
    path: string
    scans: readonly { sequence: string; path: string }[]
  }) => { sequence: string; path: string; labels: CountedLabel[] }
  /** Each region is some labels of the first mask, and some of the second. */
  'masks.compare': (input: {
    masks: readonly MaskFile[]
    regions: readonly (readonly (readonly Label[])[])[]
  }) => Agreement[]
}
