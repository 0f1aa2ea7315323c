import type { Volume } from '../image/volume'
import { sampleLinear } from '../registration/sample'
import { fromIndices, inverse, movePoints } from '../registration/transform'
import { argMax, median } from '../statistics/descriptive'
import { diffuse, type Surface } from './surface'

// Profiles are sampled a millimetre apart, so these lengths are also counts of samples.
const inwardsMm = 4
const outwardsMm = 8
const choices = inwardsMm + outwardsMm + 1
/** An edge must have this much unbroken tissue inside it, which marrow and scalp do not. */
const solidMm = 4
/** And this much of something else outside it. */
const gapMm = 3
const profileLength = solidMm + choices + gapMm - 1

/** What a millimetre's move must gain, out of 1. Cutting into the brain is the worse mistake. */
const inwardCost = 0.03
const outwardCost = 0.02

/** From bone at 0 to brain at 1, the brightness over which a sample comes to count as tissue. */
const darkRamp = [0.2, 0.8]
/** In units of the brain's brightness, where it ceases to: fat, enhancing dura, or CSF on T2. */
const brightRamp = [1.5, 1.2]

const poolingRounds = 8

function ramp(value: number, [zero, one]: readonly number[]): number {
  return Math.min(Math.max((value - zero) / (one - zero), 0), 1)
}

function least(values: Float32Array, from: number, to: number): number {
  let found = Infinity
  for (let at = from; at < to; at++) found = Math.min(found, values[at])
  return found
}

/** Rows of an image's values along each normal. NaN outside the image. */
function profiles(image: Volume, surface: Surface, fromMm: number, length: number): Float32Array {
  const toIndices = inverse(fromIndices(image.grid))
  const points = surface.pointsMm.slice()
  const steps = surface.normals.slice()
  movePoints(toIndices, points)
  movePoints({ ...toIndices, offsetMm: [0, 0, 0] }, steps)
  const along = new Float64Array(points.length * length)
  for (let p = 0, at = 0; p < points.length; p += 3) {
    for (let mm = fromMm; mm < fromMm + length; mm++) {
      for (let axis = 0; axis < 3; axis++) along[at++] = points[p + axis] + mm * steps[p + axis]
    }
  }
  return new Float32Array(sampleLinear(image, along))
}

/**
 * How well each place along one profile would serve as the brain's edge. Brightness can only stop
 * the surface from moving out, never draw it in, since a tumour at the surface is bright too.
 */
function voteAlong(relative: Float32Array, bone: number, votes: Float32Array): void {
  const tissue = relative.map((value, n) => {
    const notDark = ramp((value - bone) / (1 - bone), darkRamp)
    const inTumour = relative[0] > brightRamp[1]
    return n < solidMm + inwardsMm || inTumour ? notDark : notDark * ramp(value, brightRamp)
  })
  for (let choice = 0; choice < choices; choice++) {
    const edge = solidMm + choice
    const within = least(tissue, Math.min(choice, inwardsMm), edge)
    let beyond = 0
    for (let n = 0; n < gapMm; n++) beyond += tissue[edge + n] / gapMm
    // A profile that leaves the image has no say.
    votes[choice] = Math.max(0, within - beyond) || 0
  }
}

/**
 * How far outwards each point of a surface is from the place where brain gives way to something
 * else. Bone is dark in every sequence, so that needs no knowledge of which this is. Neighbours pool
 * their votes, which carries the surface over sulci and cysts. `level` is the brain's local brightness.
 */
export function findEdges(
  image: Volume,
  level: Volume,
  depth: Volume,
  surface: Surface,
): Float32Array {
  const levels = profiles(level, surface, 0, 1)
  const relative = profiles(image, surface, 0.5 - inwardsMm - solidMm, profileLength).map(
    (value, at) => value / levels[Math.floor(at / profileLength)],
  )
  const rowOf = (rows: Float32Array, point: number, length: number): Float32Array =>
    rows.subarray(point * length, (point + 1) * length)
  const darkest = levels.map((_, point) =>
    least(rowOf(relative, point, profileLength), 0, profileLength),
  )
  const bone = median(darkest.filter(Number.isFinite))
  const votes = new Float32Array(levels.length * choices)
  for (let point = 0; point < levels.length; point++) {
    voteAlong(rowOf(relative, point, profileLength), bone, rowOf(votes, point, choices))
  }
  const pooled = diffuse(surface, depth, votes, poolingRounds)
  const cost = (mm: number): number => (mm < 0 ? -mm * inwardCost : mm * outwardCost)
  return levels.map((_, point) => {
    const gains = rowOf(pooled, point, choices).map((vote, n) => vote - cost(n - inwardsMm))
    return argMax(gains) - inwardsMm
  })
}
