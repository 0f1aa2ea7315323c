import { multiply } from '../image/geometry'
import { type Vec3, vec3 } from '../image/volume'
import { rotation } from '../registration/transform'
import type { Random } from '../statistics/random'
import type { Anatomy } from './anatomy'
import type { Glioma } from './glioma'
import { noiseField, ramp } from './noise'
import { between } from './random-choices'

/** Takes a point of a patient's scan to the point of the atlas whose tissue lies there. */
export type ToAtlas = (pointMm: Vec3) => Vec3

const brainCentreMm: Vec3 = [0, 17, 9]
const ventricleCentreMm: Vec3 = [0, 14, 16]
const ventricleReachMm: Vec3 = [26, 50, 26]

/** A head of its own size, tilt and folds, centred on the origin. Ventricles widen with age. */
export function headShape(age: number, random: Random): ToAtlas {
  // The atlas is larger than most heads.
  const size = between(random, 0.87, 0.93)
  const scales = vec3(() => size * between(random, 0.96, 1.04))
  const side = random.integer(2) ? 1 : -1
  const tilt = rotation(vec3((axis) => (axis === 0 ? 0.12 : 0.05) * between(random, -1, 1)))
  const widening = Math.min(0.36, 0.1 + 0.006 * (age - 60) + 0.08 * random.normal())
  const [broad, local] = [48, 19].map((scaleMm) =>
    [0, 1, 2].map((axis) => noiseField(random.fork(`${scaleMm}/${axis}`), scaleMm)),
  )
  return (pointMm) => {
    const turned = multiply(tilt, pointMm)
    const plain = vec3((axis) => turned[axis] / scales[axis] + brainCentreMm[axis])
    const [x, y, z] = plain
    // The falx keeps the midline straight.
    const freedom: Vec3 = [ramp(0, 30, Math.abs(x)), 1, 1]
    const fromVentricles = vec3((axis) => plain[axis] - ventricleCentreMm[axis])
    const [a, b, c] = fromVentricles.map((mm, axis) => mm / ventricleReachMm[axis])
    const pull = widening * Math.exp(-(a * a + b * b + c * c) / 2)
    return vec3((axis) => {
      const bend = freedom[axis] * (1.9 * broad[axis](x, y, z) + 1.1 * local[axis](x, y, z))
      const moved = plain[axis] + bend - (axis === 1 ? 0.3 : 1) * pull * fromVentricles[axis]
      return axis === 0 ? side * moved : moved
    })
  }
}

/** The tumour pushes the brain away from its centre, most at its own edge. The skull does not give. */
export function withMassEffect(shape: ToAtlas, glioma: Glioma, anatomy: Anatomy): ToAtlas {
  const { coreMl, oedemaMl } = glioma.traits
  const radiusMm = Math.cbrt((3000 * (coreMl + oedemaMl / 3)) / (4 * Math.PI))
  const strength = 0.68 * ramp(4, 26, radiusMm)
  return (pointMm) => {
    const healthy = shape(pointMm)
    const [x, y, z] = vec3((axis) => healthy[axis] - glioma.centreMm[axis])
    const looseness = ramp(-2, 22, anatomy.depthMmAt(...healthy))
    const push = (strength * looseness) / (1 + (x * x + y * y + z * z) / radiusMm ** 2)
    return [healthy[0] - push * x, healthy[1] - push * y, healthy[2] - push * z]
  }
}
