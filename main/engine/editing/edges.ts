import { depthIn, distanceTo } from '../image/distance'
import { resampleNearest } from '../image/nearest'
import type { Vec3, Volume } from '../image/volume'
import { median, quantile } from '../statistics/descriptive'
import { gradient } from './gradient-vector-flow'
import { enclose } from './shapes'

/** The tissue within this distance of the rough outline, on either side, sets the contrast. */
const bandMm = 8
/** At this distance from the rough outline, an edge's weight falls to about a third. */
const nearMm = 7

/**
 * The snake's edge map, from 0 to 1. It counts only edges where the intensity changes from the
 * surrounding level to the lesion's level, going inwards. Otherwise the brain's surface, a
 * ventricle or the inside of an enhancing rim would attract the snake more than the lesion does.
 */
export function edgesNear(
  { grid, voxels }: Volume<Float64Array>,
  outlineMm: readonly Vec3[],
): Volume<Float64Array> {
  const enclosed = resampleNearest(enclose(grid, outlineMm), grid)
  const outside = distanceTo(enclosed).voxels
  const depths = depthIn(enclosed).voxels.map((depth, at) => depth - outside[at])
  const [inner, outer] = [1, -1].map((side) =>
    voxels.filter(
      (value, at) => side * depths[at] > 0 && side * depths[at] <= bandMm && value !== 0,
    ),
  )
  const excess = (share: number): number => quantile(inner, share) - quantile(outer, share)
  const lesion = quantile(inner, excess(0.85) > -excess(0.15) ? 0.7 : 0.3)
  const around = median(outer)
  const likeness = voxels.map(
    (value) => Math.min(Math.max((value - around) / (lesion - around), 0), 1) || 0,
  )
  const [rise, inwards] = [likeness, depths].map((values) => gradient(values, grid.size[0]))
  const strengths = rise.u.map(
    (u, at) =>
      Math.max(0, u * inwards.u[at] + rise.v[at] * inwards.v[at]) *
        Math.exp(-((depths[at] / nearMm) ** 2)) || 0,
  )
  const strongest = strengths.reduce((most, strength) => Math.max(most, strength), 1e-9)
  return { grid, voxels: strengths.map((strength) => strength / strongest) }
}
