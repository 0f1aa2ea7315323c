import type { Finding } from '../../contract/jobs/preprocessing'
import { extentsMm, minHeadMm } from '../../engine/atlas/fit'
import { type Volume, voxelCount, voxelVolumeMm3 } from '../../engine/image/volume'
import { sharpness } from '../../engine/registration/similarity'
import { checkDetail, type Placement, searchSlab } from '../../engine/registration/slab-search'
import { inverse, type Linear, type Transform } from '../../engine/registration/transform'
import { alignmentFinding, withUncertainPlace } from './findings'
import { fitRigid } from './itk-fit'

export interface Registration {
  readonly transform: Transform
  readonly finding: Finding
}

type WorkingCopy = Volume<Float32Array>

const isSlab = ({ grid }: Volume): boolean => extentsMm(grid)[0] < minHeadMm
const volumeMm3 = ({ grid }: Volume): number => voxelCount(grid) * voxelVolumeMm3(grid)

/**
 * Fits the smaller scan of a pair to the larger one. Mutual information gives the more precise fit, but
 * it can draw a slab several degrees round the head. So its fit is checked against the detail.
 */
async function fitSlab(slab: WorkingCopy, head: WorkingCopy, guess: Linear): Promise<Placement> {
  const found = searchSlab(slab, head, guess)
  const byInformation = await fitRigid(slab, head, found.move)
  return { ...found, move: checkDetail(slab, head, byInformation, found.move) }
}

async function fitPair(fixed: WorkingCopy, moving: WorkingCopy, guess: Linear): Promise<Placement> {
  if (!isSlab(fixed) && !isSlab(moving)) {
    return { move: await fitRigid(fixed, moving, guess), isCertain: true }
  }
  if (volumeMm3(fixed) <= volumeMm3(moving)) return fitSlab(fixed, moving, guess)
  const { move, isCertain } = await fitSlab(moving, fixed, inverse(guess))
  return { move: inverse(move), isCertain }
}

/** Refines a first guess. That guess may be far out for a slab, which is therefore searched for anew. */
export async function registerRigidly(
  fixed: WorkingCopy,
  moving: WorkingCopy,
  guess: Linear,
): Promise<Registration> {
  const { move, isCertain } = await fitPair(fixed, moving, guess)
  const finding = alignmentFinding(sharpness(fixed, moving, [move]))
  return { transform: [move], finding: isCertain ? finding : withUncertainPlace(finding) }
}
