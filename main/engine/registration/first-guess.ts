import { centreOfMassMm } from '../brain/centre'
import { type Vec3, vec3, type Volume } from '../image/volume'
import { thresholdMask } from '../intensity/levels'
import { climb, highest, highestFew } from './search'
import { similarity } from './similarity'
import { about, gridCentreMm, type Linear, mat3, rotation } from './transform'
import { airLevel, shrink } from './working-copy'

const coarseMm = 6

/** Turns and scaling are searched in the millimetres by which they move a point this far out. */
const radiusMm = 70

/** Heads nod far more than they turn or lean, so the search starts at several pitches. */
const pitchesMm = [0, -20, 20, -40, 40].map((degrees) => (radiusMm * degrees * Math.PI) / 180)

function headCentreMm(head: Volume): Vec3 {
  return centreOfMassMm(thresholdMask(head, airLevel)) ?? gridCentreMm(head.grid)
}

/** The transform at a point of a search: three shifts, three turns and perhaps a scaling. */
function transformAt(at: readonly number[], centreMm: Vec3): Linear {
  const turn = rotation(vec3((axis) => at[3 + axis] / radiusMm))
  const scale = Math.exp((at[6] ?? 0) / radiusMm)
  const matrix = mat3((row, column) => scale * turn[3 * row + column])
  const shiftMm = vec3((axis) => at[axis])
  return about(at.length > 6 ? 'affine' : 'rigid', matrix, centreMm, shiftMm)
}

/**
 * A transform within a few millimetres of the best, for a finer fit to finish. It starts both from the
 * headers and from the centres of the heads, as either may be far out. It is rigid unless the heads
 * are of `twoPeople`, when it also scales.
 */
export function firstGuess(fixedCopy: Volume, movingCopy: Volume, twoPeople = false): Linear {
  const fixed = shrink(fixedCopy, coarseMm)
  const moving = shrink(movingCopy, coarseMm)
  const centreMm = headCentreMm(fixed)
  const otherMm = headCentreMm(moving)
  const measure = similarity(fixed, moving, 4000)
  const objective = (at: readonly number[]): number => measure([transformAt(at, centreMm)])
  const [x, y, z] = vec3((axis) => otherMm[axis] - centreMm[axis])
  // A scan that takes in the neck has its centre well below that of one that does not.
  const centred = [0, -25, 25].flatMap((dz) =>
    pitchesMm.map((pitch) => [x, y, z + dz, pitch, 0, 0]),
  )
  const rough = [[0, 0, 0, 0, 0, 0], ...centred].map((start) =>
    climb(objective, twoPeople ? [...start, 0] : start, 8, 4),
  )
  const fine = highestFew(rough, 4).map(({ at }) => climb(objective, at, 2, 1))
  return transformAt(highest(fine).at, centreMm)
}
