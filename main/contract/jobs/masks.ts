import type { Agreement } from '../../engine/image/agreement'
import type { CountedLabel } from '../../engine/image/labels'
import type { MaskPlacement } from '../../engine/image/mask-grid'
import type { Grid, Label } from '../../engine/image/volume'

/** A mask in a file of any format. */
export interface MaskFile {
  readonly path: string
  /** For a user's file, the grid that `masks.locate` found. */
  readonly grid?: Grid
}

export interface MaskJobs {
  /**
   * Finds the position of a user's mask relative to some scans or to another mask's grid. `scan` is
   * the index of the first scan that shares its voxels, or else 0.
   */
  'masks.locate': (input: {
    path: string
    scanPaths: readonly string[]
    grid?: Grid
    placement?: MaskPlacement
  }) => { grid: Grid; labels: CountedLabel[]; scan: number; notes: string[] }
  /** Each region is a pair: labels of the first mask, and labels of the second. */
  'masks.compare': (input: {
    masks: readonly MaskFile[]
    regions: readonly (readonly (readonly Label[])[])[]
  }) => Agreement[]
}
