import { depthIn } from '../image/distance'
import { vec3, type Volume } from '../image/volume'
import { thresholdMask } from '../intensity/levels'
import { fillHoles } from '../image/morphology'
import { climb } from './search'
import { sharpness, similarity } from './similarity'
import { about, gridCentreMm, type Linear, rotation } from './transform'
import { workingCopy } from './working-copy'

/** Every exam is tested, so coarsely. Few are then searched. */
const testingMm = 3
const searchingMm = 2

/** Points nearer than this to the brain's outline are not compared. */
const marginMm = 10

/** Turns are searched in the millimetres by which they move a point this far out. */
const radiusMm = 70

/** Working copies, in which the moving one has no value near its outline. */
function interiors(fixedScan: Volume, movingScan: Volume, mm: number): [Volume, Volume] | null {
  const [fixed, moving] = [workingCopy(fixedScan, mm), workingCopy(movingScan, mm)]
  if (!fixed || !moving) return null
  const depths = depthIn(fillHoles(thresholdMask(moving, 0))).voxels
  for (let at = 0; at < depths.length; at++) if (depths[at] < marginMm) moving.voxels[at] = NaN
  return [fixed, moving]
}

/**
 * How a stripped scan lies against another with the same outline, judged by the tissue well within
 * it: one mask may have been laid over two scans that were never registered. Null where they agree.
 */
export function interiorOffset(fixedScan: Volume, movingScan: Volume): Linear | null {
  const coarse = interiors(fixedScan, movingScan, testingMm)
  if (!coarse || sharpness(...coarse, []) >= 0) return null
  const [fixed, moving] = interiors(fixedScan, movingScan, searchingMm) ?? coarse
  const transformAt = (at: readonly number[]): Linear =>
    about(
      'rigid',
      rotation(vec3((axis) => at[3 + axis] / radiusMm)),
      gridCentreMm(fixed.grid),
      vec3((axis) => at[axis]),
    )
  const measure = similarity(fixed, moving, 30_000)
  return transformAt(climb((at) => measure([transformAt(at)]), [0, 0, 0, 0, 0, 0], 4, 0.25).at)
}
