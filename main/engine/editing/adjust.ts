import type { Grid } from '../image/volume'
import { gridOnReference, type Leg } from '../registration/route'

/** Where a registered scan's voxels go under a correction by hand: just where a study will put them. */
export function adjustedGrid(grid: Grid, fixedGrid: Grid, adjustment: Leg['adjustment']): Grid {
  return gridOnReference(grid, { grid, legs: [{ fixedGrid, transform: [], adjustment }] })
}
