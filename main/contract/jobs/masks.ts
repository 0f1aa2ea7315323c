import type { Agreement } from '../../engine/image/agreement'
import type { CountedLabel } from '../../engine/image/labels'
import type { MaskPlacement } from '../../engine/image/mask-grid'
import type { Grid, Label } from '../../engine/image/volume'

/** A mask in a file of any format. */
export interface MaskFile {
  readonly path: string
  /** Where it was found to lie, for a user's file. */
  readonly grid?: Grid
}

export interface MaskJobs {
  /**
   * Settles where a user's mask lies, beside some scans or another mask's grid. `scan` is the place
   * of the first of them whose voxels it shares, or else 0.
   */
  'masks.locate': (input: {
    path: string
    scanPaths: readonly string[]
    grid?: Grid
    placement?: MaskPlacement
  }) => { grid: Grid; labels: CountedLabel[]; scan: number; notes: string[] }
  /** Each region is some labels of the first mask, and some of the second. */
  'masks.compare': (input: {
    masks: readonly MaskFile[]
    regions: readonly (readonly (readonly Label[])[])[]
  }) => Agreement[]
}
