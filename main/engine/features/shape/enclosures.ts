// eslint-disable-next-line @typescript-eslint/triple-slash-reference -- every project that imports this file needs it
/// <reference path="./quickhull.d.ts" />
import quickHull from 'quickhull3d/dist/quickhull3d.js'
import { cross, dot, invert, unit } from '../../image/geometry'
import { type Mat3, type Vec3, vec3 } from '../../image/volume'
import type { Solid } from './surface'
import { minus, principalVariances } from './vectors'

export interface Hull extends Solid {
  /** x, y and z in turn. */
  readonly cornersMm: Float64Array
  /** The faces' unit normals, likewise. */
  readonly normals: Float64Array
  /** Three for each normal: where the face's corners start in `cornersMm`. */
  readonly faces: Int32Array
}

/** The hull is found on whole numbers of half voxels, where flat faces are exactly flat. */
export function convexHull(coordinates: readonly number[], spacingMm: Vec3): Hull {
  const points = Array.from({ length: coordinates.length / 3 }, (_, n) =>
    Float64Array.from(coordinates.slice(3 * n, 3 * n + 3)),
  )
  const faces = quickHull(points)
  const inMm = (n: number): Vec3 => vec3((axis) => (points[n][axis] * spacingMm[axis]) / 2)
  const places = new Map([...new Set(faces.flat())].map((point, n) => [point, 3 * n]))
  const normals: number[] = []
  const corners: number[] = []
  let volume = 0
  let area = 0
  for (const face of faces) {
    const [a, b, c] = face.map(inMm)
    const normal = cross(minus(b, a), minus(c, a))
    const length = Math.hypot(...normal)
    volume += dot(normal, a) / 6
    area += length / 2
    if (length <= 1e-9) continue
    normals.push(...unit(normal))
    corners.push(...face.map((point) => places.get(point) ?? 0))
  }
  return {
    volumeMm3: volume,
    areaMm2: area,
    cornersMm: Float64Array.from([...places.keys()].flatMap(inMm)),
    normals: Float64Array.from(normals),
    faces: Int32Array.from(corners),
  }
}

export function cuboid([a, b, c]: Vec3): Solid {
  return { volumeMm3: a * b * c, areaMm2: 2 * (a * b + b * c + c * a) }
}

/** From semi-axes, longest first. The area is IBSI's series of Legendre polynomials, to degree 20. */
export function ellipsoid([a, b, c]: Vec3): Solid {
  const alpha2 = 1 - (b / a) ** 2
  const beta2 = 1 - (c / a) ** 2
  let series = 0
  // `term` is (αβ)^n P_n((α² + β²) / 2αβ), which Bonnet's recurrence gives with no division by αβ.
  for (let n = 0, term = 1, before = 0; n <= 20; n++) {
    series += term / (1 - 4 * n * n)
    const next =
      ((2 * n + 1) * ((alpha2 + beta2) / 2) * term - n * alpha2 * beta2 * before) / (n + 1)
    before = term
    term = next
  }
  return { volumeMm3: (4 / 3) * Math.PI * a * b * c, areaMm2: 4 * Math.PI * a * b * series }
}

/** The weighted covariance of points, and their centre. */
function spreadOf(points: Float64Array, weights: Float64Array): [Mat3, Vec3] {
  const centre = new Float64Array(3)
  const covariance = new Float64Array(9)
  for (let n = 0; n < weights.length; n++) {
    if (weights[n] === 0) continue
    for (let a = 0; a < 3; a++) centre[a] += weights[n] * points[3 * n + a]
  }
  for (let n = 0; n < weights.length; n++) {
    if (weights[n] === 0) continue
    for (let a = 0; a < 3; a++) {
      const weighted = weights[n] * (points[3 * n + a] - centre[a])
      for (let b = 0; b < 3; b++)
        covariance[3 * a + b] += weighted * (points[3 * n + b] - centre[b])
    }
  }
  return [[...covariance] as unknown as Mat3, vec3((axis) => centre[axis])]
}

/** Writes each point's squared distance from a centre, in the metric of a matrix. */
function measureDistances(
  points: Float64Array,
  centre: Vec3,
  m: Mat3,
  distances: Float64Array,
): void {
  for (let n = 0; n < distances.length; n++) {
    const x = points[3 * n] - centre[0]
    const y = points[3 * n + 1] - centre[1]
    const z = points[3 * n + 2] - centre[2]
    distances[n] =
      x * (m[0] * x + m[1] * y + m[2] * z) +
      y * (m[3] * x + m[4] * y + m[5] * z) +
      z * (m[6] * x + m[7] * y + m[8] * z)
  }
}

/** The least ellipsoid around the hull, by Khachiyan's method with Todd and Yildirim's away steps. */
export function enclosingEllipsoid({ cornersMm: points }: Hull): Solid {
  const count = points.length / 3
  const weights = new Float64Array(count).fill(1 / count)
  const distances = new Float64Array(count)
  for (let round = 0; ; round++) {
    const [covariance, centre] = spreadOf(points, weights)
    // At the optimum every point that has weight lies at a squared distance of 3.
    measureDistances(points, centre, invert(covariance), distances)
    let far = 0
    let near = weights.findIndex((weight) => weight > 0)
    for (let n = 0; n < count; n++) {
      if (distances[n] > distances[far]) far = n
      if (distances[n] < distances[near] && weights[n] > 0) near = n
    }
    if (distances[far] < 3 + 1e-4 || round === 20_000) {
      const variances = principalVariances(covariance)
      return ellipsoid(vec3((axis) => Math.sqrt(distances[far] * variances[axis])))
    }
    const moved = distances[far] - 3 > 3 - distances[near] ? far : near
    const least = -weights[moved] / (1 - weights[moved])
    const step = Math.max((distances[moved] - 3) / (4 * distances[moved]), least)
    for (let n = 0; n < count; n++) weights[n] *= 1 - step
    weights[moved] = step === least ? 0 : weights[moved] + step
  }
}
