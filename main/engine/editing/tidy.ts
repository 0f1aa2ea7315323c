import { centreOfMassMm } from '../brain/centre'
import { padBox } from '../image/block'
import { boxGrid, crop, wholeBox } from '../image/box'
import { components } from '../image/components'
import { depthIn, distanceTo } from '../image/distance'
import { worldToIndex } from '../image/geometry'
import { dilate, erode, fillHoles } from '../image/morphology'
import { resampleNearest } from '../image/nearest'
import type { Plane } from '../image/orient'
import { type Mask, type Vec3, voxelVolumeMm3 } from '../image/volume'
import { subtract } from '../regions/sets'
import { sliceOf, stackOf } from './slices'

/** The separate pieces of a mask that are smaller than a volume. The largest is never among them. */
export function islandsOf(mask: Mask, belowMm3: number): Mask {
  const { labels, sizes } = components(mask, 'corners')
  const largest = sizes.reduce((most, size) => Math.max(most, size), 0)
  const limit = Math.min(belowMm3 / voxelVolumeMm3(mask.grid), largest)
  const voxels = new Uint8Array(labels.length)
  for (let at = 0; at < labels.length; at++) {
    if (labels[at] > 0 && sizes[labels[at] - 1] < limit) voxels[at] = 1
  }
  return { grid: mask.grid, voxels }
}

/** How many pieces of a mask are smaller than a volume, and further than a distance from all larger ones. */
export function countStrayPieces(mask: Mask, belowMm3: number, apartMm: number): number {
  const islands = islandsOf(mask, belowMm3)
  const { labels, sizes } = components(islands, 'corners')
  if (sizes.length === 0) return 0
  const distances = distanceTo(subtract(mask, islands)).voxels
  const near = new Set<number>()
  for (let at = 0; at < labels.length; at++)
    if (labels[at] > 0 && distances[at] <= apartMm) near.add(labels[at])
  return sizes.length - near.size
}

/**
 * Morphological closing and then opening with a ball. The mask needs a margin of twice the radius.
 */
export function smoothed(mask: Mask, radiusMm: number): Mask {
  return dilate(erode(erode(dilate(mask, radiusMm), radiusMm), radiusMm), radiusMm)
}

/**
 * The slice of a mask that contains a point, with its holes filled. Empty if the point is outside
 * the mask's slices.
 */
export function filledSlice(mask: Mask, plane: Plane, pointMm: Vec3): Mask {
  const stack = stackOf(mask.grid, plane)
  return fillHoles(
    resampleNearest(mask, sliceOf(stack, Math.round(worldToIndex(stack, pointMm)[2]))),
  )
}

/** A drawn slice as signed distances to its outline, positive inside. */
interface Outline {
  readonly z: number
  readonly centre: Vec3
  readonly depthAt: (x: number, y: number) => number
}

function outlineOf(stack: Mask, z: number): Outline[] {
  const [width, height] = stack.grid.size
  const slice = crop(stack, { start: [0, 0, z], size: [width, height, 1] })
  const centreMm = centreOfMassMm(slice)
  if (!centreMm) return []
  const inside = depthIn(slice).voxels
  const outside = distanceTo(slice).voxels
  const within = (index: number, length: number): number =>
    Math.min(Math.max(Math.round(index), 0), length - 1)
  const depthAt = (x: number, y: number): number => {
    const at = within(x, width) + width * within(y, height)
    return inside[at] - outside[at]
  }
  return [{ z, centre: worldToIndex(slice.grid, centreMm), depthAt }]
}

/**
 * Fills the empty slices that lie between drawn ones, by blending their signed distances (Raya and
 * Udupa, 1990). Outlines are first brought to a common centre, so they need not overlap.
 */
export function betweenSlices(mask: Mask, plane: Plane): Mask {
  const tight = stackOf(mask.grid, plane)
  // The distance transform needs background on every side. This margin may be outside the scan, and
  // is never painted.
  const stack = resampleNearest(mask, boxGrid(tight, padBox(wholeBox(tight), [1, 1, 0])))
  const [width, height, depth] = stack.grid.size
  const drawn = Array.from({ length: depth }, (_, z) => outlineOf(stack, z)).flat()
  const voxels = new Uint8Array(stack.voxels.length)
  for (let n = 1; n < drawn.length; n++) {
    const [below, above] = [drawn[n - 1], drawn[n]]
    const [dx, dy] = [0, 1].map((axis) => above.centre[axis] - below.centre[axis])
    for (let z = below.z + 1; z < above.z; z++) {
      const t = (z - below.z) / (above.z - below.z)
      for (let y = 1; y < height - 1; y++) {
        for (let x = 1; x < width - 1; x++) {
          const blend =
            (1 - t) * below.depthAt(x - t * dx, y - t * dy) +
            t * above.depthAt(x + (1 - t) * dx, y + (1 - t) * dy)
          if (blend > 0) voxels[x + width * (y + height * z)] = 1
        }
      }
    }
  }
  return { grid: stack.grid, voxels }
}
