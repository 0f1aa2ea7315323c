// eslint-disable-next-line @typescript-eslint/triple-slash-reference -- every project that imports this file needs it
/// <reference path="./quickhull.d.ts" />
import quickHull from 'quickhull3d/dist/quickhull3d.js'
import { dot, invert, multiply } from '../../image/geometry'
import { type Mat3, type Vec3, vec3 } from '../../image/volume'
import { Chain } from './chain'
import type { Solid } from './surface'
import { cross, minus, principalVariances, unit } from './vectors'

export interface Hull extends Solid {
  readonly cornersMm: readonly Vec3[]
  /** Unit normals of the faces. */
  readonly normals: readonly Vec3[]
}

/** The hull is found on whole numbers of half voxels, where flat faces are exactly flat. */
export function convexHull(coordinates: readonly number[], spacingMm: Vec3): Hull {
  const points = Array.from({ length: coordinates.length / 3 }, (_, n) =>
    Float64Array.from(coordinates.slice(3 * n, 3 * n + 3)),
  )
  const faces = quickHull(points)
  const inMm = (n: number): Vec3 => vec3((axis) => (points[n][axis] * spacingMm[axis]) / 2)
  const normals: Vec3[] = []
  let volume = 0
  let area = 0
  for (const face of faces) {
    const [a, b, c] = face.map(inMm)
    const normal = cross(minus(b, a), minus(c, a))
    const length = Math.hypot(...normal)
    volume += dot(normal, a) / 6
    area += length / 2
    if (length > 1e-9) normals.push(unit(normal))
  }
  return {
    volumeMm3: volume,
    areaMm2: area,
    normals,
    cornersMm: [...new Set(faces.flat())].map(inMm),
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

function extentAlong(points: readonly Vec3[], direction: Vec3): number {
  let [low, high] = [Infinity, -Infinity]
  for (const point of points) {
    low = Math.min(low, dot(point, direction))
    high = Math.max(high, dot(point, direction))
  }
  return high - low
}

/** The least box that has one face on a face of the hull, and another on an edge of its shadow. */
export function orientedBox({ cornersMm, normals }: Hull): Solid {
  let best: Solid = { volumeMm3: Infinity, areaMm2: Infinity }
  for (const normal of normals) {
    // An irrational slant keeps distinct corners from tying along u.
    const u = unit(cross(normal, [1, Math.SQRT2, Math.PI]))
    const v = cross(normal, u)
    const shadow = cornersMm
      .map((point): Vec3 => [dot(point, u), dot(point, v), 0])
      .sort((a, b) => a[0] - b[0])
    const sides = ([1, -1] as const).map((side) => {
      const chain = new Chain(shadow.length, side)
      for (const [x, y] of shadow) chain.add(x, y)
      return Array.from({ length: chain.end / 2 }, (_, n): Vec3 => [
        chain.corners[2 * n],
        chain.corners[2 * n + 1],
        0,
      ])
    })
    const outline = sides.flat()
    const height = extentAlong(cornersMm, normal)
    for (const edge of sides.flatMap((side) =>
      side.slice(1).map((point, n) => minus(point, side[n])),
    )) {
      if (Math.hypot(...edge) < 1e-6) continue
      const [x, y] = unit(edge)
      const box = cuboid([
        height,
        extentAlong(outline, [x, y, 0]),
        extentAlong(outline, [-y, x, 0]),
      ])
      const tied = Math.abs(box.volumeMm3 - best.volumeMm3) < 1e-9 * box.volumeMm3
      if (tied ? box.areaMm2 < best.areaMm2 : box.volumeMm3 < best.volumeMm3) best = box
    }
  }
  return best
}

/** The least ellipsoid around the hull, by Khachiyan's method with Todd and Yildirim's away steps. */
export function enclosingEllipsoid({ cornersMm: points }: Hull): Solid {
  const weights = points.map(() => 1 / points.length)
  for (let round = 0; ; round++) {
    const centre = vec3((axis) =>
      points.reduce((sum, point, n) => sum + weights[n] * point[axis], 0),
    )
    const offsets = points.map((point) => minus(point, centre))
    const covariance = Array.from({ length: 9 }, (_, at) =>
      offsets.reduce(
        (sum, offset, n) => sum + weights[n] * offset[Math.floor(at / 3)] * offset[at % 3],
        0,
      ),
    ) as unknown as Mat3
    const inverse = invert(covariance)
    // At the optimum every point that has weight lies at a squared distance of 3.
    const distances = offsets.map((offset) => dot(offset, multiply(inverse, offset)))
    let [far, near] = [0, weights.findIndex((weight) => weight > 0)]
    distances.forEach((distance, n) => {
      if (distance > distances[far]) far = n
      if (distance < distances[near] && weights[n] > 0) near = n
    })
    if (distances[far] < 3 + 1e-4 || round === 20_000) {
      const variances = principalVariances(covariance)
      return ellipsoid(vec3((axis) => Math.sqrt(distances[far] * variances[axis])))
    }
    const moved = distances[far] - 3 > 3 - distances[near] ? far : near
    const least = -weights[moved] / (1 - weights[moved])
    const step = Math.max((distances[moved] - 3) / (4 * distances[moved]), least)
    weights.forEach((weight, n) => (weights[n] = weight * (1 - step)))
    weights[moved] = step === least ? 0 : weights[moved] + step
  }
}
