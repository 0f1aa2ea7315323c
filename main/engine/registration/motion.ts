import { gaussianBlur } from '../filters/gaussian'
import { type Series, type Vec3, vec3, type Volume } from '../image/volume'
import { typicalRange } from '../intensity/levels'
import { selectMedian } from '../statistics/selection'
import { placesOf } from '../statistics/descriptive'
import { Random } from '../statistics/random'
import { multiply, symmetricInverse } from '../statistics/symmetric-inverse'
import { sampleLinear } from './sample'
import {
  about,
  fromIndices,
  gridCentreMm,
  inverse,
  type Linear,
  linearPart,
  movePoints,
  reachMm,
  rotation,
  translation,
} from './transform'
import { airLevel, shrink } from './working-copy'

const workingMm = 3

/** A wide blur catches a jolt of a centimetre, and a narrow one settles it. */
const passes = [
  { blurMm: 6, samples: 2000, toleranceMm: 0.3 },
  { blurMm: 1.5, samples: 8000, toleranceMm: 0.02 },
]
const maxIterations = 25
const bins = 16

/** Points scattered over the head in the first frame. */
interface Template {
  readonly pointsMm: Float64Array
  readonly values: Float64Array
  /** The points in each band of brightness. */
  readonly bands: readonly Int32Array[]
  /** For each point in turn, how its value changes with three shifts and three turns. */
  readonly slopes: Float64Array
}

function templateOf(image: Volume, samples: number): Template {
  const { grid } = image
  const random = new Random('motion')
  const [low, high] = typicalRange(image.voxels)
  const sample = (at: readonly Vec3[]): Float64Array =>
    sampleLinear(image, Float64Array.from(at.flat()))
  const candidates = Array.from({ length: 3 * samples }, () =>
    // Tissue moves in and out of the outermost slices, so they are avoided.
    vec3((axis) => 1 + random.uniform() * (grid.size[axis] - 3)),
  )
  const levels = sample(candidates)
  const indices = candidates
    .filter((_, n) => levels[n] > low + airLevel * (high - low))
    .slice(0, samples)
  const pointsMm = Float64Array.from(indices.flat())
  movePoints(fromIndices(grid), pointsMm)
  const toIndices = inverse(fromIndices(grid)).matrix
  const centreMm = gridCentreMm(grid)
  const [ahead, behind] = [0.5, -0.5].map((by) =>
    [0, 1, 2].map((along) =>
      sample(indices.map((index) => vec3((axis) => index[axis] + (axis === along ? by : 0)))),
    ),
  )
  const slopes = indices.flatMap((_, n) => {
    const [i, j, k] = vec3((axis) => ahead[axis][n] - behind[axis][n])
    const [u, v, w] = vec3(
      (axis) => i * toIndices[axis] + j * toIndices[3 + axis] + k * toIndices[6 + axis],
    )
    const [x, y, z] = vec3((axis) => pointsMm[3 * n + axis] - centreMm[axis])
    return [u, v, w, y * w - z * v, z * u - x * w, x * v - y * u]
  })
  const values = sample(indices)
  const bands = placesOf(
    values.map((value) => Math.min(bins - 1, Math.floor((bins * (value - low)) / (high - low)))),
  )
  return {
    pointsMm,
    values,
    bands: Array.from(bands.values(), (points) => Int32Array.from(points)),
    slopes: Float64Array.from(slopes),
  }
}

/** Turns a frame's values into what is left once each band of brightness has its own gain. */
function toResiduals({ values, bands }: Template, seen: Float64Array): Float64Array {
  const ratios = new Float64Array(seen.length)
  for (const points of bands) {
    let count = 0
    for (let n = 0; n < points.length; n++) {
      ratios[count] = seen[points[n]] / values[points[n]]
      if (!Number.isNaN(ratios[count])) count++
    }
    const gain = selectMedian(ratios.subarray(0, count))
    for (let n = 0; n < points.length; n++)
      seen[points[n]] = seen[points[n]] / gain - values[points[n]]
  }
  return seen
}

function medianSize(residuals: Float64Array): number {
  const sizes = new Float64Array(residuals.length)
  let count = 0
  for (let n = 0; n < residuals.length; n++) {
    if (Number.isFinite(residuals[n])) sizes[count++] = Math.abs(residuals[n])
  }
  return selectMedian(sizes.subarray(0, count))
}

/** One Gauss-Newton step, with Cauchy weights that discount the vessels and tumour a bolus darkens. */
function stepFor({ slopes }: Template, residuals: Float64Array): Float64Array {
  const spread = medianSize(residuals)
  const normal = new Float64Array(36)
  const pull = new Float64Array(6)
  for (let n = 0; n < residuals.length; n++) {
    const relative = residuals[n] / (2 * spread)
    const weight = 1 / (1 + relative * relative)
    if (!(weight > 0)) continue
    for (let i = 0; i < 6; i++) {
      const weighted = weight * slopes[6 * n + i]
      pull[i] += weighted * residuals[n]
      for (let j = 0; j <= i; j++) normal[6 * i + j] += weighted * slopes[6 * n + j]
    }
  }
  return multiply(symmetricInverse(normal, 6).values, pull)
}

function fit(template: Template, frame: Volume, start: Linear, toleranceMm: number): Linear {
  const toIndices = inverse(fromIndices(frame.grid))
  const centreMm = gridCentreMm(frame.grid)
  let found = start
  for (let iteration = 0; iteration < maxIterations; iteration++) {
    const points = template.pointsMm.slice()
    movePoints(linearPart([found, toIndices]), points)
    const seen = sampleLinear(frame, points)
    const [x, y, z, ...turns] = stepFor(template, toResiduals(template, seen))
    const step = about('rigid', rotation(vec3((axis) => turns[axis])), centreMm, [x, y, z])
    found = linearPart([inverse(step), found])
    if (reachMm(step, centreMm) < toleranceMm) break
  }
  return found
}

/**
 * The rigid move from the first frame to each frame, by inverse compositional least squares (Baker
 * and Matthews, IJCV 56(3), 2004). Frames share a contrast, so this can be far quicker than mutual
 * information. The series needs four voxels along each axis.
 */
export function estimateMotion({ grid, frames }: Series): Linear[] {
  const small = frames.map((voxels) => shrink({ grid, voxels }, workingMm))
  const templates = passes.map(({ blurMm, samples }) =>
    templateOf(gaussianBlur(small[0], blurMm), samples),
  )
  const still = translation([0, 0, 0])
  const moves = small
    .slice(1)
    .map((frame) =>
      passes.reduce(
        (start, { blurMm, toleranceMm }, n) =>
          fit(templates[n], gaussianBlur(frame, blurMm), start, toleranceMm),
        still,
      ),
    )
  return [still, ...moves]
}
