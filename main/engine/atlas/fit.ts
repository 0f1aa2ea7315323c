import { forEachLabelled } from '../image/labels'
import { dilate } from '../image/morphology'
import { resampleNearest } from '../image/nearest'
import { type Grid, type Mask, vec3, type Volume } from '../image/volume'
import { firstGuess } from '../registration/first-guess'
import { climb } from '../registration/search'
import { sharpness, similarity } from '../registration/similarity'
import {
  about,
  gridCentreMm,
  type Linear,
  linearPart,
  mat3,
  moveGrid,
  rotation,
} from '../registration/transform'
import { airLevel, shrink } from '../registration/working-copy'
import { median } from '../statistics/descriptive'

/** The minimum extent of a head image along its two longest axes. */
export const minHeadMm = 110

/** The lengths of a grid's sides, shortest first. */
export function extentsMm({ size, spacingMm }: Grid): number[] {
  return size.map((length, axis) => length * spacingMm[axis]).sort((a, b) => a - b)
}

/**
 * The initial transforms from the atlas to the head: one that faces forwards and one that faces
 * backwards, since some converters swap front and back in the header. They only scale evenly, so a long
 * head can fit best the wrong way round: refine both before choosing. Both volumes are working copies.
 */
export function placeAtlas(atlas: Volume, head: Volume): Linear[] {
  const turn = about('rigid', rotation([0, 0, Math.PI]), gridCentreMm(atlas.grid), [0, 0, 0])
  const turned = { ...atlas, grid: moveGrid(atlas.grid, [turn]) }
  return [firstGuess(atlas, head, true), linearPart([turn, firstGuess(turned, head, true)])]
}

/** Whether the backwards fit of the atlas is better than the forwards one by a factor. */
export function facesBackwards(
  atlas: Volume,
  head: Volume,
  [forwards, backwards]: readonly Linear[],
  clearlyBetter: number,
): boolean {
  const measure = similarity(atlas, head, 30_000)
  return measure([backwards]) > clearlyBetter * measure([forwards])
}

/**
 * The backwards fit also swaps left and right, so it is chosen only if it is better by this factor.
 */
const backwardsMargin = 1.1

/** Tissue within this distance of the tumour is displaced or blurred, so the fit ignores it. */
const tumourMarginMm = 4

/** Scales the matrix entries for the optimiser: one unit moves a point at this radius by 1 mm. */
const radiusMm = 70

function replacedWithin({ grid, voxels }: Volume, mask: Mask, value: number): Volume {
  const replaced = new Float32Array(voxels)
  forEachLabelled(mask.voxels, (at) => (replaced[at] = value))
  return { grid, voxels: replaced }
}

function refineAffine(atlas: Volume, head: Volume, guess: Linear): Linear {
  const centreMm = gridCentreMm(atlas.grid)
  const transformAt = (at: readonly number[]): Linear => {
    const matrix = mat3(
      (row, column) => Number(row === column) + at[3 + 3 * row + column] / radiusMm,
    )
    const shiftMm = vec3((axis) => at[axis])
    return linearPart([about('affine', matrix, centreMm, shiftMm), guess])
  }
  const measure = similarity(shrink(atlas, 4), head, 20_000)
  const { at } = climb((own) => measure([transformAt(own)]), Array<number>(12).fill(0), 4, 0.5)
  return transformAt(at)
}

export interface AtlasFit {
  readonly fromAtlas: Linear
  readonly sharpness: number
}

/**
 * Fits the atlas to a head with an affine transform, by mutual information. The tumour is masked
 * out.
 */
export function fitAtlas(atlas: Volume, head: Volume, tumour: Mask | null): AtlasFit {
  let [filled, masked] = [head, head]
  if (tumour) {
    const leftOut = dilate(resampleNearest(tumour, head.grid), tumourMarginMm)
    const tissue = []
    for (let at = 0; at < head.voxels.length; at += 7)
      if (head.voxels[at] > airLevel) tissue.push(head.voxels[at])
    // The first guess averages voxels and would treat a hole as air, so the tumour is filled with
    // the median tissue level.
    filled = replacedWithin(head, leftOut, median(tissue))
    masked = replacedWithin(head, leftOut, NaN)
  }
  const fits = placeAtlas(atlas, filled).map((guess) => refineAffine(atlas, masked, guess))
  const fromAtlas = fits[facesBackwards(atlas, masked, fits, backwardsMargin) ? 1 : 0]
  return { fromAtlas, sharpness: sharpness(atlas, masked, [fromAtlas]) }
}
