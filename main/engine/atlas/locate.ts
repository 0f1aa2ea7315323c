import { volumeMl } from '../brain/outline'
import { boundingBox, crop } from '../image/box'
import { distanceTo } from '../image/distance'
import { resampleNearest } from '../image/nearest'
import { pointsOf } from '../image/points'
import {
  type Grid,
  identityDirection,
  type Mask,
  type Vec3,
  vec3,
  type Volume,
} from '../image/volume'
import { sampleLinear } from '../registration/sample'
import { fromIndices, inverse, type Linear, moveGrid, movePoints } from '../registration/transform'
import { argMax } from '../statistics/descriptive'
import { lesionsOf } from '../tumour/lesions'
import { type Atlas, structures, tissueLabels } from './atlas'

export const sides = ['left', 'right', 'both'] as const

/**
 * A region is bilateral if its smaller side has at least `share` of its volume, or has a separate
 * lesion of at least `lesionShare` of its volume.
 */
const bilateral = { share: 0.2, lesionShare: 0.05, offMidlineMm: 5 }

export interface Place {
  readonly side: (typeof sides)[number]
  readonly leftShare: number
  /** How far the region extends across the midline, into its smaller side. */
  readonly acrossMidlineMm: number
  /** In atlas coordinates: +x left, +y posterior, +z superior. */
  readonly centreMm: Vec3
  /** The region's share in each structure, in the order of `structures`. */
  readonly shares: readonly number[]
  /** The index of the structure with the largest share. */
  readonly chiefStructure: number
  readonly ventricleDistanceMm: number
  readonly cortexDistanceMm: number
}

function meanPoint(points: Float64Array): Vec3 {
  return vec3((axis) => {
    let total = 0
    for (let at = axis; at < points.length; at += 3) total += points[at]
    return (3 * total) / points.length
  })
}

/**
 * The distance map of an atlas tissue. It is scaled to the patient, because the atlas is larger
 * than most heads.
 */
function distancesTo({ grid, voxels }: Volume, label: number, toAtlas: Linear): Volume {
  const { direction } = moveGrid(grid, [inverse(toAtlas)])
  const spacingMm = vec3(
    (axis) =>
      grid.spacingMm[axis] * Math.hypot(direction[axis], direction[3 + axis], direction[6 + axis]),
  )
  const tissue = new Uint8Array(voxels.length)
  for (let at = 0; at < voxels.length; at++) if (voxels[at] === label) tissue[at] = 1
  return distanceTo({ grid: { ...grid, spacingMm }, voxels: tissue })
}

/** How many points lie left of the midline, and how far they reach to each side of it. */
function sidesOf(points: Float64Array): { leftCount: number; leftMm: number; rightMm: number } {
  let leftCount = 0
  let leftMm = 0
  let rightMm = 0
  for (let at = 0; at < points.length; at += 3) {
    if (points[at] > 0) leftCount++
    leftMm = Math.max(leftMm, points[at])
    rightMm = Math.max(rightMm, -points[at])
  }
  return { leftCount, leftMm, rightMm }
}

/**
 * Returns a function that locates a region of one exam in the atlas. That function returns null for
 * an empty region.
 */
export function locator(atlas: Atlas, toAtlas: Linear): (region: Mask) => Place | null {
  const { grid } = atlas.structures
  const [toVentricle, toCortex] = [tissueLabels.ventricle, tissueLabels.cortex].map((label) =>
    distancesTo(atlas.tissues, label, toAtlas),
  )
  const inAtlas = (mask: Mask): Float64Array => {
    const points = pointsOf(mask)
    movePoints(toAtlas, points)
    return points
  }
  return (whole) => {
    const box = boundingBox(whole)
    if (!box) return null
    const region = crop(whole, box)
    const points = inAtlas(region)
    const count = points.length / 3
    const { leftCount, leftMm, rightMm } = sidesOf(points)
    const leftShare = leftCount / count
    const across = leftShare > 0.5 ? -1 : 1
    const isBilateral =
      Math.min(leftShare, 1 - leftShare) >= bilateral.share ||
      lesionsOf(region, bilateral.lesionShare * volumeMl(region)).some(
        ({ mask }) => across * meanPoint(inAtlas(mask))[0] > bilateral.offMidlineMm,
      )

    const indices = points.slice()
    movePoints(inverse(fromIndices(grid)), indices)
    for (let at = 0; at < indices.length; at++)
      indices[at] = Math.min(Math.max(indices[at], 0), grid.size[at % 3] - 1)
    const counts = structures.map(() => 0)
    for (let at = 0; at < indices.length; at += 3) {
      const row = Math.round(indices[at + 1]) + grid.size[1] * Math.round(indices[at + 2])
      counts[atlas.structures.voxels[Math.round(indices[at]) + grid.size[0] * row]]++
    }
    // The distances are to voxel centres, and a tissue's surface is half a voxel nearer.
    const nearestMm = (distances: Volume): number => {
      const found = sampleLinear(distances, indices)
      let least = Infinity
      for (let n = 0; n < found.length; n++) least = Math.min(least, found[n])
      return Math.max(0, least - Math.min(...distances.grid.spacingMm) / 2)
    }
    return {
      side: isBilateral ? 'both' : leftShare > 0.5 ? 'left' : 'right',
      leftShare,
      acrossMidlineMm: across > 0 ? leftMm : rightMm,
      centreMm: meanPoint(points),
      shares: counts.map((own) => own / count),
      chiefStructure: argMax(counts),
      ventricleDistanceMm: nearestMm(toVentricle),
      cortexDistanceMm: nearestMm(toCortex),
    }
  }
}

/** The axial slices of the atlas on which a cohort's tumours are counted. */
export const frequencyGrid: Grid = {
  size: [80, 96, 8],
  spacingMm: [2, 2, 14],
  originMm: [-79, -79, -34],
  direction: identityDirection,
}

/** A region on `frequencyGrid`, run-length encoded: start, end, start, end, and so on. */
export function footprintOf(region: Mask, toAtlas: Linear): number[] {
  const { voxels } = resampleNearest(region, moveGrid(frequencyGrid, [inverse(toAtlas)]))
  const edges: number[] = []
  for (let at = 0; at <= voxels.length; at++)
    if ((voxels[at] || 0) !== (voxels[at - 1] || 0)) edges.push(at)
  return edges
}
