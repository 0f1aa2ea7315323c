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

/** The least that an image must span along its two longer axes to hold a head. */
export const leastHeadMm = 110

/** The lengths of a grid's sides, shortest first. */
export function extentsMm({ size, spacingMm }: Grid): number[] {
  return size.map((length, axis) => length * spacingMm[axis]).sort((a, b) => a - b)
}

/** From the atlas to the head. Both are working copies. */
export function placeAtlas(atlas: Volume, head: Volume, clearlyBetter: number): Linear {
  // Some converters swap front and back in the header, so the atlas is also tried facing backwards.
  const turn = about('rigid', rotation([0, 0, Math.PI]), gridCentreMm(atlas.grid), [0, 0, 0])
  const turned = { ...atlas, grid: moveGrid(atlas.grid, [turn]) }
  const forwards = firstGuess(atlas, head, true)
  const backwards = linearPart([turn, firstGuess(turned, head, true)])
  const measure = similarity(atlas, head, 30_000)
  return measure([backwards]) > clearlyBetter * measure([forwards]) ? backwards : forwards
}

/** Turning a head round also swaps its sides, so the header is believed unless it fits much worse. */
const backwardsMargin = 1.1

/** Tissue this near to a tumour is pushed aside or blurred into it. */
const tumourMarginMm = 4

/** The matrix is searched in the millimetres by which it moves a point this far out. */
const radiusMm = 70

function replacedWithin({ grid, voxels }: Volume, mask: Mask, value: number): Volume {
  return { grid, voxels: Float32Array.from(voxels, (own, at) => (mask.voxels[at] ? value : own)) }
}

export interface AtlasFit {
  readonly fromAtlas: Linear
  readonly sharpness: number
}

/** An affine fit of the atlas to a head, by mutual information, in which the tumour has no say. */
export function fitAtlas(atlas: Volume, head: Volume, tumour: Mask | null): AtlasFit {
  let [filled, masked] = [head, head]
  if (tumour) {
    const leftOut = dilate(resampleNearest(tumour, head.grid), tumourMarginMm)
    const tissue = head.voxels.filter((level, at) => at % 7 === 0 && level > airLevel)
    // The first guess averages voxels, and would take a hole for air.
    filled = replacedWithin(head, leftOut, median(tissue))
    masked = replacedWithin(head, leftOut, NaN)
  }
  const guess = placeAtlas(atlas, filled, backwardsMargin)
  const centreMm = gridCentreMm(atlas.grid)
  const transformAt = (at: readonly number[]): Linear => {
    const matrix = mat3(
      (row, column) => Number(row === column) + at[3 + 3 * row + column] / radiusMm,
    )
    const shiftMm = vec3((axis) => at[axis])
    return linearPart([about('affine', matrix, centreMm, shiftMm), guess])
  }
  const measure = similarity(shrink(atlas, 4), masked, 20_000)
  const { at } = climb((own) => measure([transformAt(own)]), Array<number>(12).fill(0), 4, 0.5)
  const fromAtlas = transformAt(at)
  return { fromAtlas, sharpness: sharpness(atlas, masked, [fromAtlas]) }
}
