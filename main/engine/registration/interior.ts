import { depthIn } from '../image/distance'
import { fillHoles } from '../image/morphology'
import { resample } from '../image/resample'
import { vec3, type Volume } from '../image/volume'
import { thresholdMask } from '../intensity/levels'
import { climb, highest } from './search'
import { sharpness, similarity } from './similarity'
import { about, gridCentreMm, type Linear, rotation } from './transform'
import { shrink, workingCopy } from './working-copy'

/** Every exam is tested, so coarsely. Few are then searched. */
const testingMm = 3
const searchingMm = 2

/** Points nearer than this to the brain's outline are not compared. */
const marginMm = 18

/** Scans are out of place where a shift gains more than this share of their mutual information. */
const minGain = 0.15

const startsMm = [-8, -4, 0, 4, 8]

/** Turns are searched in the millimetres by which they move a point this far out. */
const radiusMm = 70

/** A working copy less its local mean. Slow shading, which two sequences may share anywhere, is gone. */
function detailOf(copy: Volume<Float32Array>): Volume<Float32Array> {
  const means = resample(shrink(copy, 9), copy.grid, 'linear', 0).voxels
  const voxels = copy.voxels.map((level, at) =>
    Math.min(Math.max(0.5 + 3 * (level - means[at]), 0), 1),
  )
  return { grid: copy.grid, voxels }
}

/** The detail of two scans, in which the moving one has no value near its outline. */
function interiors(fixedScan: Volume, movingScan: Volume, mm: number): [Volume, Volume] | null {
  const [fixed, moving] = [workingCopy(fixedScan, mm), workingCopy(movingScan, mm)]
  if (!fixed || !moving) return null
  const depths = depthIn(fillHoles(thresholdMask(moving, 0))).voxels
  const inner = detailOf(moving)
  for (let at = 0; at < depths.length; at++) if (depths[at] < marginMm) inner.voxels[at] = NaN
  return [detailOf(fixed), inner]
}

/**
 * How a stripped scan lies against another with the same outline, judged by the tissue well within
 * it: one mask may have been laid over two scans that were never registered. Null where they agree.
 */
export function interiorOffset(fixedScan: Volume, movingScan: Volume): Linear | null {
  const coarse = interiors(fixedScan, movingScan, testingMm)
  if (!coarse || sharpness(...coarse, []) > -minGain) return null
  const [fixed, moving] = interiors(fixedScan, movingScan, searchingMm) ?? coarse
  const transformAt = (at: readonly number[]): Linear =>
    about(
      'rigid',
      rotation(vec3((axis) => at[3 + axis] / radiusMm)),
      gridCentreMm(fixed.grid),
      vec3((axis) => at[axis]),
    )
  const measure = similarity(fixed, moving, 30_000)
  const objective = (at: readonly number[]): number => measure([transformAt(at)])
  const starts = startsMm.flatMap((x) =>
    startsMm.flatMap((y) => startsMm.map((z) => [x, y, z, 0, 0, 0])),
  )
  const start = highest(starts.map((at) => ({ at, value: objective(at) })))
  return transformAt(climb(objective, start.at, 2, 0.25).at)
}
