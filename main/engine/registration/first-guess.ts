import { centreOfMassMm } from '../brain/centre'
import { type Vec3, vec3, type Volume } from '../image/volume'
import { thresholdMask } from '../intensity/levels'
import { climb, highest } from './search'
import { similarity } from './similarity'
import { about, gridCentreMm, type Linear, rotation } from './transform'
import { airLevel, shrink } from './working-copy'

const coarseMm = 6

/** A turn by this many radians moves the surface of a head by a millimetre. */
const radiansPerMm = 1 / 70

/** Heads nod far more than they turn or lean, so the search starts at several pitches. */
const pitchesMm = [0, -25, 25].map((degrees) => (degrees * Math.PI) / 180 / radiansPerMm)

function headCentreMm(head: Volume): Vec3 {
  return centreOfMassMm(thresholdMask(head, airLevel)) ?? gridCentreMm(head.grid)
}

/**
 * A rigid transform within a few millimetres of the best, for elastix to finish. It starts both
 * from the headers and from the centres of the heads, as either may be far out.
 */
export function firstGuess(fixedCopy: Volume, movingCopy: Volume): Linear {
  const fixed = shrink(fixedCopy, coarseMm)
  const moving = shrink(movingCopy, coarseMm)
  const centreMm = headCentreMm(fixed)
  const otherMm = headCentreMm(moving)
  const rigid = (at: readonly number[]): Linear =>
    about(
      'rigid',
      rotation(vec3((axis) => at[3 + axis] * radiansPerMm)),
      centreMm,
      vec3((axis) => at[axis]),
    )
  const [x, y, z] = vec3((axis) => otherMm[axis] - centreMm[axis])
  // A scan that takes in the neck has its centre well below that of one that does not.
  const centred = [0, -30, 30].flatMap((dz) =>
    pitchesMm.map((pitch) => [x, y, z + dz, pitch, 0, 0]),
  )
  const measure = similarity(fixed, moving, 3000)
  const objective = (at: readonly number[]): number => measure([rigid(at)])
  const peaks = [[0, 0, 0, 0, 0, 0], ...centred].map((start) => climb(objective, start, 8, 4))
  return rigid(climb(objective, highest(peaks).at, 4, 1).at)
}
