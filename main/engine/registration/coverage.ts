import { isStripped, volumeMl } from '../brain/outline'
import { dilate, fillHoles } from '../image/morphology'
import { resampleNearest } from '../image/nearest'
import type { Mask, Volume } from '../image/volume'
import { thresholdMask } from '../intensity/levels'
import { countInside } from '../regions/sets'
import { inverse, linearPart, moveGrid, type Transform } from './transform'
import { airLevel } from './working-copy'

/** Brains of different sizes lie within this distance of each other after a rigid fit. */
const sizeDifferenceMm = 12

const brainOf = (copy: Volume): Mask => fillHoles(thresholdMask(copy, airLevel))

/** The brains of two skull-stripped working copies, if one shows over 10% less brain than the other. */
export function unequalBrains(fixed: Volume, moving: Volume): Mask[] | null {
  if (!isStripped(fixed) || !isStripped(moving)) return null
  const brains = [fixed, moving].map(brainOf)
  const volumes = brains.map(volumeMl)
  return Math.min(...volumes) < 0.9 * Math.max(...volumes) ? brains : null
}

/** Whether the smaller of two rigidly aligned brains lacks a part, and is not just a smaller brain. */
export function isCutShort([fixed, moving]: readonly Mask[], rigid: Transform): boolean {
  const moved = { ...moving, grid: moveGrid(moving.grid, [inverse(linearPart(rigid))]) }
  const [smaller, larger] = [fixed, moved].sort((a, b) => volumeMl(a) - volumeMl(b))
  const near = dilate(resampleNearest(smaller, larger.grid), sizeDifferenceMm).voxels
  const uncovered = larger.voxels.map((inside, at) => inside & ~near[at])
  return countInside({ voxels: uncovered }) > 0.02 * countInside(larger)
}
