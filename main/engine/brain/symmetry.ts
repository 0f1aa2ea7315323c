import { boundingBox, crop } from '../image/box'
import { dot, multiply } from '../image/geometry'
import type { Mask, Volume } from '../image/volume'
import { InputError } from '../input-error'
import { valuesWithin } from '../intensity/levels'
import { sampleLinear } from '../registration/sample'
import { climb, highest } from '../registration/search'
import { fromIndices, inverse, linearPart, movePoints, rotation } from '../registration/transform'
import { shrink } from '../registration/working-copy'
import { median } from '../statistics/descriptive'
import { Random } from '../statistics/random'
import { centreOfMassMm } from './centre'
import { type Plane, reflection } from './midline'

const startingDegrees = [-30, -15, 0, 15, 30]

/** The brain on a blank ground, in units of its median, with the brightest tumour toned down. */
function brainAlone(image: Volume, brain: Mask): Volume {
  const values = valuesWithin(image, brain)
  const typical = median(
    Array.from({ length: Math.ceil(values.length / 16) }, (_, n) => values[16 * n]),
  )
  const voxels = new Float32Array(image.voxels.length)
  for (let at = 0; at < voxels.length; at++) {
    // A pedestal makes the outline count even where the cortex is dark.
    if (brain.voxels[at])
      voxels[at] = 0.5 + Math.min(Math.abs(image.voxels[at] / typical) || 0, 1.5)
  }
  return { grid: image.grid, voxels }
}

/** Less than 0 by the mean absolute difference between the brain and its reflection. */
function symmetry(brain: Volume, samples: number): (plane: Plane) => number {
  const random = new Random('symmetry')
  const { size } = brain.grid
  const indices = Float64Array.from(
    { length: 3 * samples },
    (_, at) => random.uniform() * (size[at % 3] - 1),
  )
  const values = sampleLinear(brain, indices)
  const points = new Float64Array(indices.length)
  const mirrored = new Float64Array(samples)
  const toWorld = fromIndices(brain.grid)
  return (plane) => {
    points.set(indices)
    movePoints(linearPart([toWorld, reflection(plane), inverse(toWorld)]), points)
    return -meanDifference(values, sampleLinear(brain, points, mirrored))
  }
}

function meanDifference(values: Float64Array, mirrored: Float64Array): number {
  let sum = 0
  let count = 0
  for (let n = 0; n < values.length; n++) {
    if (Number.isNaN(mirrored[n]) || values[n] + mirrored[n] === 0) continue
    sum += Math.abs(values[n] - mirrored[n])
    count++
  }
  return count > values.length / 10 ? sum / count : Infinity
}

/** The plane, within about 40 degrees of the scanner's sagittal, in which the brain best mirrors itself. */
export function symmetryPlane(image: Volume, brain: Mask): Plane {
  const centreMm = centreOfMassMm(brain)
  const box = boundingBox(brain)
  if (!centreMm || !box) throw new InputError('The brain mask is empty, so it has no midline.')
  const alone = brainAlone(crop(image, box), crop(brain, box))
  const planeAt = ([rollDegrees, yawDegrees, shiftMm]: readonly number[]): Plane => {
    const turn = rotation([0, (rollDegrees * Math.PI) / 180, (yawDegrees * Math.PI) / 180])
    const normal = multiply(turn, [1, 0, 0])
    return { normal, offsetMm: dot(normal, centreMm) + shiftMm }
  }
  const coarse = symmetry(shrink(alone, 6), 4000)
  const fine = symmetry(shrink(alone, 2), 30_000)
  const peaks = startingDegrees.flatMap((roll) =>
    startingDegrees.map((yaw) => ({ at: [roll, yaw, 0], value: coarse(planeAt([roll, yaw, 0])) })),
  )
  const rough = climb((at) => coarse(planeAt(at)), highest(peaks).at, 4, 2)
  return planeAt(climb((at) => fine(planeAt(at)), rough.at, 1, 0.125).at)
}
