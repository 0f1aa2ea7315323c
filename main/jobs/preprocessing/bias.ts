import type { PreparationSteps } from '../../contract/jobs/preprocessing'
import type { N4Settings } from '../../contract/preprocessing'
import { resampleNearest } from '../../engine/image/nearest'
import { type Grid, type Mask, vec3, type Volume, voxelVolumeMm3 } from '../../engine/image/volume'
import { InputError } from '../../engine/input-error'
import { type BiasField, summariseField } from '../../engine/intensity/bias-field'
import { thresholdMask } from '../../engine/intensity/levels'
import { intersect } from '../../engine/regions/sets'
import { routeTransform } from '../../engine/registration/route'
import { moveGrid } from '../../engine/registration/transform'
import { shrinkFactors } from '../../engine/registration/working-copy'
import type { Job } from '../job'
import { biasFinding } from './findings'
import { isStrippedFile, readFirstFrame } from './inputs'
import { readMask } from './masks'

const minTissueMl = 5
const maxNegativeShare = 0.1

/**
 * Counts the signs of the values in a mask. `fitted` is the mask without its negative and missing
 * voxels, since ITK would read a negative value as a logarithm.
 */
function signsWithin(
  { voxels }: Volume,
  { voxels: mask }: Mask,
): { fitted: Uint8Array; positiveCount: number; negativeShare: number } {
  const fitted = new Uint8Array(mask.length)
  let [positiveCount, zeroCount, negativeCount] = [0, 0, 0]
  for (let at = 0; at < mask.length; at++) {
    if (mask[at] === 0) continue
    if (voxels[at] > 0) positiveCount++
    else if (voxels[at] === 0) zeroCount++
    else if (voxels[at] < 0) negativeCount++
    if (voxels[at] >= 0) fitted[at] = 1
  }
  const negativeShare = negativeCount / (positiveCount + zeroCount + negativeCount)
  return { fitted, positiveCount, negativeShare }
}

/** Fits ITK's N4 to the voxels of a mask on the image's grid. `name` stands for it in messages. */
export async function estimateBias(
  image: Volume,
  mask: Mask,
  { shrinkToMm, levels, iterations }: N4Settings,
  name: string,
): Promise<BiasField> {
  const { grid } = image
  const { fitted, positiveCount, negativeShare } = signsWithin(image, mask)
  const positiveMl = (positiveCount * voxelVolumeMm3(grid)) / 1000
  if (Math.min(...grid.size) < 2 || positiveMl < minTissueMl) {
    throw new InputError(
      `${name}: N4 needs at least two slices and ${minTissueMl} ml of tissue with positive values. Check the image and its mask.`,
    )
  }
  if (negativeShare > maxNegativeShare) {
    throw new InputError(
      `${name} has negative values in its tissue, so it is not a magnitude image. Correct the bias before standardising.`,
    )
  }
  const { runN4 } = await import('../../../wasm/itk/n4')
  return runN4({
    image: image.voxels,
    mask: fitted,
    grid,
    shrinkFactors: shrinkFactors(grid, shrinkToMm),
    levels,
    iterations,
  })
}

/**
 * The voxels that N4 is fitted to. They run from the first voxel of the scan to its last, as a
 * field's lattice does, so a field that is fitted on this grid holds for the whole scan.
 */
export function fittingGrid(grid: Grid, targetMm: number): Grid {
  const factors = shrinkFactors(grid, targetMm)
  // A small scan would otherwise be left with only a handful of voxels in its tissue.
  const minVoxels = 16
  const size = vec3((axis) =>
    Math.max(Math.floor(grid.size[axis] / factors[axis]), Math.min(grid.size[axis], minVoxels)),
  )
  const spacingMm = vec3((axis) => {
    const stride = size[axis] > 1 ? (grid.size[axis] - 1) / (size[axis] - 1) : 1
    return stride * grid.spacingMm[axis]
  })
  return { ...grid, size, spacingMm }
}

export const findBias: Job<PreparationSteps['preprocessing.findBias']> = async ({
  paths,
  params: { route, n4, always, compatibility },
}) => {
  const scan = await readFirstFrame(paths.image)
  if (!always && (await isStrippedFile(paths.image))) return { field: null }
  // Release 0.1.0 left the choice of voxels to ITK, and so made every mask at the scan's full size.
  const image = compatibility ? scan : resampleNearest(scan, fittingGrid(scan.grid, n4.shrinkToMm))
  const prepared = await readMask(paths.brain)
  const brain = resampleNearest(
    { ...prepared, grid: moveGrid(prepared.grid, routeTransform(route)) },
    image.grid,
  )
  const tissue = intersect(brain, thresholdMask(image, 0))
  const { centred, strength } = summariseField(
    await estimateBias(image, tissue, n4, 'A scan'),
    brain,
  )
  return { field: centred, findings: [biasFinding(strength)] }
}
