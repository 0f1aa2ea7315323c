import { gaussianBlur } from '../filters/gaussian'
import { boundingBox, crop, growBox } from '../image/box'
import { components } from '../image/components'
import { dilate, erode, fillHoles } from '../image/morphology'
import { resampleNearest } from '../image/nearest'
import { resample } from '../image/resample'
import type { Grid, Mask, Vec3, Volume } from '../image/volume'
import { intersect, subtract, unite } from '../regions/sets'
import { median } from '../statistics/descriptive'
import { sweep } from './shapes'

export interface Growth {
  readonly seedMm: Vec3
  /** The region stays within this distance of the seed. */
  readonly reachMm: number
  /** How far a voxel may fall from the seed's level towards that of the surroundings, from 0 to 1. */
  readonly tolerance: number
}

const blurMm = 0.8
const seedRadiusMm = 4
/** A bridge thinner than twice this does not carry the region, which stops most leaks along cortex. */
const neckMm = 2

/** An image on another grid, blurred against noise. Missing voxels count as zero. */
export function softened(image: Volume, grid: Grid, sigmaMm: number): Volume<Float64Array> {
  const voxels = resample(image, grid, 'linear').voxels.map((value) => value || 0)
  return gaussianBlur({ grid, voxels }, sigmaMm)
}

function joinedTo(mask: Mask, seed: Mask): Mask {
  const { labels } = components(mask, 'faces')
  const reached = new Set(labels.filter((label, at) => label > 0 && seed.voxels[at] > 0))
  const voxels = new Uint8Array(labels.length)
  for (let at = 0; at < labels.length; at++) if (reached.has(labels[at])) voxels[at] = 1
  return { grid: mask.grid, voxels }
}

/**
 * Grows a lesion from a seed, in 3D, on the voxels of `whole`. A seed brighter than its surroundings
 * takes in all that is brighter still, and a darker one all that is darker, so that a lesion need
 * not be uniform. What the region encloses, such as a necrotic core, is included.
 */
export function growRegion(image: Volume, whole: Grid, growth: Growth): Mask {
  const { seedMm, reachMm, tolerance } = growth
  const ball = sweep(whole, seedMm, seedMm, reachMm)
  const { grid } = ball
  const within = (radiusMm: number): Mask =>
    resampleNearest(sweep(grid, seedMm, seedMm, radiusMm), grid)
  const { voxels: levels } = softened(image, grid, blurMm)
  // Zero is what lies outside a skull-stripped brain, and is no tissue at all.
  const { voxels: raw } = resampleNearest(image, grid)
  const levelIn = (mask: Mask): number =>
    median(levels.filter((_, at) => mask.voxels[at] > 0 && raw[at] !== 0))

  const seed = within(Math.min(seedRadiusMm, reachMm / 3))
  const around = levelIn(subtract(ball, within(0.8 * reachMm)))
  const seedLevel = levelIn(seed)
  const alike = ball.voxels.map((inside, at) =>
    Number(inside && raw[at] !== 0 && (seedLevel - levels[at]) / (seedLevel - around) < tolerance),
  )
  return tidied(joinedTo({ grid, voxels: alike }, seed), seed)
}

/** Fills what a region encloses, and cuts it at its necks. */
function tidied(whole: Mask, wholeSeed: Mask): Mask {
  const box = boundingBox(whole)
  if (!box) return whole
  const [region, seed] = [whole, wholeSeed].map((mask) =>
    crop(mask, growBox(box, [1, 1, 1], whole.grid)),
  )
  // A thin enhancing rim is seldom closed in 3D, so whatever it rings in any plane is inside.
  const solid = [0, 1, 2].map((axis) => fillHoles(region, axis)).reduce(unite)
  const body = joinedTo(erode(solid, neckMm), seed)
  // A lesion too small to have a body is kept as it is.
  return fillHoles(body.voxels.includes(1) ? intersect(dilate(body, 1.5 * neckMm), solid) : solid)
}
