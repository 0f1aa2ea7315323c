import type { Grid } from '../image/volume'
import { type Leg, routeTransform } from '../registration/route'
import { inverse, linearPart, moveGrid } from '../registration/transform'

/** Where a registered scan's voxels go under a correction by hand: just where a study will put them. */
export function adjustedGrid(grid: Grid, fixedGrid: Grid, adjustment: Leg['adjustment']): Grid {
  const lookUp = routeTransform({ grid, legs: [{ fixedGrid, transform: [], adjustment }] })
  return moveGrid(grid, [inverse(linearPart(lookUp))])
}
