import { gaussianBlur } from '../filters/gaussian'
import { boundingBox, crop, growBox } from '../image/box'
import { componentRuns } from '../image/components'
import { forEachLabelled } from '../image/labels'
import { dilate, erode, fillHoles } from '../image/morphology'
import { resampleNearest } from '../image/nearest'
import { resample } from '../image/resample'
import type { Grid, Mask, Vec3, Volume } from '../image/volume'
import { valuesWithin } from '../intensity/levels'
import { intersect, subtract, unite } from '../regions/sets'
import { selectMedian } from '../statistics/selection'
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
/**
 * The region is cut at connections thinner than twice this. That stops most leaks along the cortex.
 */
const neckMm = 2

/** Resamples an image and blurs it to reduce noise. Missing voxels count as zero. */
export function resampleAndBlur(image: Volume, grid: Grid, sigmaMm: number): Volume<Float64Array> {
  const { voxels } = resample(image, grid, 'linear')
  for (let at = 0; at < voxels.length; at++) voxels[at] ||= 0
  return gaussianBlur({ grid, voxels }, sigmaMm)
}

function componentsTouching(mask: Mask, seed: Mask): Mask {
  const { sizes, forEachRun } = componentRuns(mask, 'faces')
  const [width] = mask.grid.size
  const isReached = new Uint8Array(sizes.length + 1)
  forEachRun((label, row, start, end) => {
    for (let x = start; x < end; x++) isReached[label] |= seed.voxels[row * width + x]
  })
  const voxels = new Uint8Array(mask.voxels.length)
  forEachRun((label, row, start, end) => {
    if (isReached[label]) voxels.fill(1, row * width + start, row * width + end)
  })
  return { grid: mask.grid, voxels }
}

/**
 * Grows a lesion in 3D from a seed, on the grid `whole`. If the seed is brighter than its
 * surroundings, all brighter voxels are accepted; if it is darker, all darker voxels are. So the
 * lesion need not be uniform. Enclosed holes, such as a necrotic core, are filled.
 */
export function growRegion(image: Volume, whole: Grid, growth: Growth): Mask {
  const { seedMm, reachMm, tolerance } = growth
  const ball = sweep(whole, seedMm, seedMm, reachMm)
  const { grid } = ball
  const within = (radiusMm: number): Mask =>
    resampleNearest(sweep(grid, seedMm, seedMm, radiusMm), grid)
  const levels = resampleAndBlur(image, grid, blurMm)
  // Zero voxels are outside a skull-stripped brain, so they are ignored.
  const tissue = nonZero(resampleNearest(image, grid))
  const levelIn = (mask: Mask): number =>
    selectMedian(valuesWithin(levels, intersect(mask, tissue)))

  const seed = within(Math.min(seedRadiusMm, reachMm / 3))
  const around = levelIn(subtract(ball, within(0.8 * reachMm)))
  const seedLevel = levelIn(seed)
  const alike = intersect(ball, tissue)
  for (let at = 0; at < alike.voxels.length; at++) {
    const fall = (seedLevel - levels.voxels[at]) / (seedLevel - around)
    alike.voxels[at] &= Number(fall < tolerance)
  }
  return fillAndCutNecks(componentsTouching(alike, seed), seed)
}

function nonZero({ grid, voxels: values }: Volume): Mask {
  const voxels = new Uint8Array(values.length)
  forEachLabelled(values, (at) => (voxels[at] = 1))
  return { grid, voxels }
}

/** Fills a region's holes, and cuts off parts that are joined only by a thin neck. */
function fillAndCutNecks(whole: Mask, wholeSeed: Mask): Mask {
  const box = boundingBox(whole)
  if (!box) return whole
  const [region, seed] = [whole, wholeSeed].map((mask) =>
    crop(mask, growBox(box, [1, 1, 1], whole.grid)),
  )
  // A thin enhancing rim is seldom closed in 3D, so holes are filled slice by slice along each
  // axis.
  const solid = [0, 1, 2].map((axis) => fillHoles(region, axis)).reduce(unite)
  const body = componentsTouching(erode(solid, neckMm), seed)
  // If erosion removes the whole lesion, the lesion is small and is kept uncut.
  return fillHoles(body.voxels.includes(1) ? intersect(dilate(body, 1.5 * neckMm), solid) : solid)
}
