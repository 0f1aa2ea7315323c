import { Chain } from '../features/shape/chain'
import { orient } from '../image/orient'
import type { Mask } from '../image/volume'

type Point = readonly [number, number]

/**
 * A lesion's true edge lies between 0 and 1 voxel beyond its outer voxel centres. Its convex hull
 * rests on the centres that come nearest to that edge, so a quarter of a voxel is added, not a half.
 */
const edgeVoxels = 0.25

/** The convex hull of one slice's voxels, in mm; empty for an empty slice. */
function hullOfSlice({ grid, voxels }: Mask, z: number): Point[] {
  const [width, height] = grid.size
  const [low, high] = [new Chain(3 * height, 1), new Chain(3 * height, -1)]
  for (let y = 0; y < height; y++) {
    const row = voxels.subarray(width * (y + height * z), width * (y + 1 + height * z))
    const [first, last] = [row.indexOf(1), row.lastIndexOf(1)]
    if (first < 0) continue
    for (const along of [-edgeVoxels, 0, edgeVoxels]) {
      const across = along === 0 ? edgeVoxels : 0
      low.add(y + along, first - across)
      high.add(y + along, last + across)
    }
  }
  const cornersOf = ({ corners, end }: Chain): Point[] =>
    Array.from({ length: end / 2 }, (_, n) => [
      corners[2 * n + 1] * grid.spacingMm[0],
      corners[2 * n] * grid.spacingMm[1],
    ])
  return [...cornersOf(low), ...cornersOf(high).reverse()]
}

/** The longest chord of a convex polygon that is perpendicular to a unit vector. One passes through a corner. */
function longestChordAcross(hull: readonly Point[], [ux, uy]: Point): number {
  const turned = hull.map(([x, y]): Point => [x * ux + y * uy, y * ux - x * uy])
  const chords = turned.map(([along, across]) =>
    Math.max(
      ...turned.map(([a, b], n) => {
        const [c, d] = turned[(n + 1) % turned.length]
        if ((a - along) * (c - along) > 0) return 0
        return Math.abs((a === c ? b : b + ((d - b) * (along - a)) / (c - a)) - across)
      }),
    ),
  )
  return Math.max(...chords)
}

export interface Diameters {
  readonly longestMm: number
  readonly perpendicularMm: number
}

function diametersOf(hull: readonly Point[]): Diameters {
  let [longestMm, direction]: [number, Point] = [0, [1, 0]]
  for (const [x, y] of hull) {
    for (const [otherX, otherY] of hull) {
      const mm = Math.hypot(otherX - x, otherY - y)
      if (mm > longestMm) [longestMm, direction] = [mm, [(otherX - x) / mm, (otherY - y) / mm]]
    }
  }
  return { longestMm, perpendicularMm: longestMm > 0 ? longestChordAcross(hull, direction) : 0 }
}

export const productMm2 = ({ longestMm, perpendicularMm }: Diameters): number =>
  longestMm * perpendicularMm

/**
 * A lesion's longest diameter within an axial slice, and the longest at right angles to it, in the
 * slice where their product is greatest. They are taken across any cavity. `lesion` is cropped to it.
 */
export function axialDiameters(lesion: Mask): Diameters & { readonly slices: number } {
  const mask = orient(lesion)
  const slices = mask.grid.size[2]
  const largest = Array.from({ length: slices }, (_, z) =>
    diametersOf(hullOfSlice(mask, z)),
  ).reduce((best, own) => (productMm2(own) > productMm2(best) ? own : best))
  return { ...largest, slices }
}
