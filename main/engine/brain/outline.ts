import { Distribution } from '../features/intensity/distribution'
import { boundingBox, crop, growBox } from '../image/box'
import { largestComponent } from '../image/components'
import { depthIn } from '../image/distance'
import { forEachStretch } from '../image/stretches'
import { fillHoles } from '../image/morphology'
import { resampleNearest } from '../image/nearest'
import { sliceAxisOf } from '../image/orient'
import { type Mask, vec3, type Volume, voxelVolumeMm3 } from '../image/volume'
import { typicalRange, valuesWithin } from '../intensity/levels'
import { countInside } from '../regions/sets'
import { shrinkFactors } from '../registration/working-copy'

export function volumeMl(mask: Mask): number {
  return (countInside(mask) * voxelVolumeMm3(mask.grid)) / 1000
}

/** Every few voxels, with no averaging, so that an outline stays as sharp as it was. */
function thinOut(volume: Volume): Volume {
  const { grid } = volume
  const factors = shrinkFactors(grid, 2.5)
  return resampleNearest(volume, {
    ...grid,
    size: vec3((axis) => Math.ceil(grid.size[axis] / factors[axis])),
    spacingMm: vec3((axis) => grid.spacingMm[axis] * factors[axis]),
  })
}

/** Whatever differs from the value in the corner of the image by more than interpolation would. */
function unlikeBackground({ grid, voxels }: Volume): Mask {
  const background = voxels[0] || 0
  const [low, high] = typicalRange(voxels)
  const tolerance = 0.002 * (high - low)
  const differs = new Uint8Array(voxels.length)
  const compare = (start: number, end: number): void => {
    for (let at = start; at < end; at++) {
      if (Math.abs(voxels[at] - background) > tolerance) differs[at] = 1
    }
  }
  if (background === 0) forEachStretch(voxels, compare)
  else compare(0, voxels.length)
  return { grid, voxels: differs }
}

/** The brain of a skull-stripped image. */
export function strippedOutline(image: Volume): Mask {
  return fillHoles(unlikeBackground(image), sliceAxisOf(image.grid, 'axial'))
}

/** Above any brain with its CSF, and below any adult head. */
const largestBrainMl = 2300

const skullDepthsMm = [4, 14]

/** The share of dark voxels at the depth of the skull, from which there is taken to be one. */
const skullShare = 0.15

/**
 * Whether an image is a brain on a blank background. Scanners and de-facing tools blank the air
 * too, so it must also be no larger than a brain, and have no dark layer of bone under its surface.
 */
export function isStripped(image: Volume): boolean {
  const whole = thinOut(image)
  const outline = largestComponent(strippedOutline(whole))
  const box = boundingBox(outline)
  const isTooLarge =
    countInside(outline) > 0.9 * outline.voxels.length || volumeMl(outline) > largestBrainMl
  if (!box || isTooLarge) return false
  const around = growBox(box, [1, 1, 1], whole.grid)
  const [thin, inside] = [crop(whole, around), crop(outline, around)]
  const values = valuesWithin(thin, inside)
  const low = Math.min(0, typicalRange(values)[0])
  const median = new Distribution(values).quantile(0.5)
  const dark = low + 0.35 * (median - low)
  const depths = depthIn(inside).voxels
  let shell = 0
  let bone = 0
  for (let at = 0; at < depths.length; at++) {
    if (depths[at] < skullDepthsMm[0] || depths[at] > skullDepthsMm[1]) continue
    shell++
    if (thin.voxels[at] < dark) bone++
  }
  return bone <= skullShare * shell
}

/** One scan may stop short of the other, so the smaller outline has only to lie within the larger. */
export function outlinesNest(a: Volume, b: Volume): boolean {
  const [first, second] = [a, b].map((image) => unlikeBackground(thinOut(image)))
  let both = 0
  for (let at = 0; at < first.voxels.length; at++) both += first.voxels[at] & second.voxels[at]
  return both >= 0.997 * Math.min(countInside(first), countInside(second))
}

/** Whether two images on one grid were stripped by one mask, as only aligned images can have been. */
export function shareOutline(a: Volume, b: Volume): boolean {
  return outlinesNest(a, b) && isStripped(a) && isStripped(b)
}
