import { reachVoxels } from '../filters/apply'
import { type Box, boxGrid, crop, growBox, wholeBox } from '../image/box'
import { type Grid, type Vec3, vec3, type Volume } from '../image/volume'
import { InputError } from '../input-error'
import { requireBrain, spreadOf, zScores } from './normalise'
import type { ImagePlan } from './plan'
import { type Block, type Region, valuesIn } from './region'
import { coveringBox, maskMargin, resampledGrid, resampleImage, resampleRegion } from './resampling'
import type { FeatureSettings } from './settings'

/** An image and regions on its grid. A region is null where it has no voxel. */
export interface Scene {
  readonly image: Volume
  readonly regions: readonly (Region | null)[]
  readonly brain: Region | null
}

export function blockOf({ grid, voxels }: Volume): Block {
  return { box: wholeBox(grid), voxels }
}

/** The smallest box that holds these regions, of which there is at least one. */
export function boxAround(regions: readonly (Region | null)[]): Box {
  const boxes = regions.flatMap((region) => region?.box ?? [])
  const start = vec3((axis) => Math.min(...boxes.map((box) => box.start[axis])))
  const end = vec3((axis) => Math.max(...boxes.map((box) => box.start[axis] + box.size[axis])))
  return { start, size: vec3((axis) => end[axis] - start[axis]) }
}

export function marginVoxels(marginMm: number, { spacingMm }: Grid, atLeast: number): Vec3 {
  return vec3((axis) => Math.max(Math.floor(marginMm / spacingMm[axis]), atLeast))
}

/** Whether the prepared image depends on the region, so that regions cannot share it. */
export function preparesByRegion({
  normalise,
  resample,
  cropMargin,
  convention,
}: FeatureSettings): boolean {
  return (
    normalise?.over === 'region' ||
    cropMargin !== undefined ||
    (resample !== undefined && convention === 'pyradiomics')
  )
}

/** The function that z-scores any part of the image. */
function normaliser(
  { image, regions, brain }: Scene,
  { normalise, convention }: FeatureSettings,
): (part: Volume) => Volume {
  if (!normalise) return (part) => part
  const { over, scale, clipSigma } = normalise
  const within = over === 'brain' ? requireBrain(brain) : over === 'region' ? regions[0] : null
  const spread = spreadOf(
    within ? valuesIn(within, blockOf(image)) : image.voxels,
    convention === 'ibsi' ? 0 : 1,
  )
  if (spread.sd === 0) {
    throw new InputError(
      `The ${over} has one value throughout, so it cannot be z-scored. Check the image, or turn normalisation off.`,
    )
  }
  return ({ grid, voxels }) => ({ grid, voxels: zScores(voxels, spread, scale, clipSigma) })
}

function shifted(region: Region | null, { start }: Box): Region | null {
  return (
    region && {
      ...region,
      box: { ...region.box, start: vec3((axis) => region.box.start[axis] - start[axis]) },
    }
  )
}

/** How far around the regions the filters and families read, along each axis; it may be Infinity. */
function marginRead(images: readonly ImagePlan[], grid: Grid, windowRadius: number): Vec3 {
  const margins = images.map(({ filter, marginMm }) => {
    const reach = filter ? reachVoxels(filter, grid) : [0, 0, 0]
    return marginVoxels(marginMm, grid, windowRadius).map((voxels, axis) => voxels + reach[axis])
  })
  return vec3((axis) => Math.max(...margins.map((margin) => margin[axis])))
}

/** Normalises and resamples the part of the image that will be read. `windowRadius` widens it for maps. */
export function prepareScene(
  scene: Scene,
  settings: FeatureSettings,
  images: readonly ImagePlan[],
  windowRadius = 0,
): Scene {
  const { image } = scene
  const { convention, resample, cropMargin } = settings
  const needsBrain = images.some(({ zScore, spansBrain }) => zScore || spansBrain)
  const brain = needsBrain ? requireBrain(scene.brain) : null
  const normalise = normaliser(scene, settings)
  const held = boxAround([...scene.regions, brain])
  const grid = resample
    ? resampledGrid(image.grid, resample, convention, boxAround(scene.regions))
    : null
  const given = cropMargin === undefined ? null : vec3(() => cropMargin)
  if (!grid || !resample) {
    if (!given && !settings.normalise) return { ...scene, brain }
    const part = growBox(held, given ?? marginRead(images, image.grid, windowRadius), image.grid)
    return {
      image: normalise(crop(image, part)),
      regions: scene.regions.map((region) => shifted(region, part)),
      brain: shifted(brain, part),
    }
  }
  const covering = coveringBox(held, image.grid, grid, given ?? maskMargin(image.grid, grid))
  const part = given ? covering : growBox(covering, marginRead(images, grid, windowRadius), grid)
  const move = (region: Region | null): Region | null =>
    region && resampleRegion(region, image.grid, [grid, part], resample, convention)
  return {
    image: resampleImage(normalise(image), boxGrid(grid, part), resample, convention),
    regions: scene.regions.map(move),
    brain: move(brain),
  }
}
