import type { Vec3 } from '../../image/volume'
import type { Region } from '../region'
import type { Surface } from './surface'

/** Adds points, sorted along u, to one side of a convex hull (Andrew's monotone chain). */
export function extendChain(chain: number[], u: number, v: number, side: 1 | -1): void {
  let end = chain.length
  while (end >= 4) {
    const du = chain[end - 2] - chain[end - 4]
    const dv = chain[end - 1] - chain[end - 3]
    if (side * (du * (v - chain[end - 3]) - dv * (u - chain[end - 4])) > 0) break
    chain.pop()
    chain.pop()
    end -= 2
  }
  chain.push(u, v)
}

/** The mesh's vertices by plane across one axis. Only each row's first and last can be on a hull. */
export class Sections {
  readonly count: number
  private readonly rows: number
  private readonly first: Uint16Array
  private readonly last: Uint16Array
  private readonly u: number
  private readonly v: number

  constructor(
    { vertices }: Surface,
    private readonly region: Region,
    axis: number,
  ) {
    const u = (this.u = (axis + 1) % 3)
    const v = (this.v = (axis + 2) % 3)
    this.count = 2 * region.box.size[axis] + 2
    const rows = (this.rows = 2 * region.box.size[u] + 2)
    const first = (this.first = new Uint16Array(this.count * rows))
    const last = (this.last = new Uint16Array(this.count * rows))
    for (let n = 0; n < vertices.length; n += 3) {
      const at = vertices[n + axis] * rows + vertices[n + u]
      const position = vertices[n + v]
      // No vertex lies at 0, which therefore marks an empty row.
      if (first[at] === 0 || position < first[at]) first[at] = position
      if (position > last[at]) last[at] = position
    }
  }

  /** The corners of a plane's convex hull, in half voxels. */
  hull(plane: number): Vec3[] {
    const lower: number[] = []
    const upper: number[] = []
    for (let row = 0, at = plane * this.rows; row < this.rows; row++, at++) {
      if (this.last[at] === 0) continue
      extendChain(lower, row, this.first[at], 1)
      extendChain(upper, row, this.last[at], -1)
    }
    const corners: Vec3[] = []
    for (const chain of [lower, upper]) {
      for (let n = 0; n < chain.length; n += 2) {
        const corner: [number, number, number] = [plane, plane, plane]
        corner[this.u] = chain[n]
        corner[this.v] = chain[n + 1]
        corners.push(corner)
      }
    }
    return corners
  }

  /** Points that include every corner of the whole mesh's convex hull. */
  corners(): Vec3[] {
    return Array.from({ length: this.count }, (_, plane) => this.hull(plane)).flat()
  }

  /** The greatest distance between two vertices of one plane. */
  greatestDiameterMm(): number {
    const bounds = Array.from({ length: this.count }, (_, plane) => ({
      plane,
      mm: this.diagonalMm(plane),
    }))
    let greatest = 0
    for (const { plane, mm } of bounds.sort((a, b) => b.mm - a.mm)) {
      if (mm <= greatest) break
      greatest = diameterMm(this.hull(plane), this.region, greatest)
    }
    return greatest
  }

  private diagonalMm(plane: number): number {
    let [top, bottom, left, right] = [0, 0, 0xffff, 0]
    for (let row = 0, at = plane * this.rows; row < this.rows; row++, at++) {
      if (this.last[at] === 0) continue
      top ||= row
      bottom = row
      left = Math.min(left, this.first[at])
      right = Math.max(right, this.last[at])
    }
    const { spacingMm } = this.region.grid
    return right > 0
      ? Math.hypot((bottom - top) * spacingMm[this.u], (right - left) * spacingMm[this.v]) / 2
      : 0
  }
}

/**
 * The greatest distance between points in half voxels, or `atLeast` if that is greater. Two points
 * cannot be further apart than the sum of their distances from the centre, which rules out most.
 */
export function diameterMm(points: readonly Vec3[], { grid }: Region, atLeast = 0): number {
  const [sx, sy, sz] = grid.spacingMm
  const squared = (a: Vec3, b: Vec3): number =>
    (((a[0] - b[0]) * sx) ** 2 + ((a[1] - b[1]) * sy) ** 2 + ((a[2] - b[2]) * sz) ** 2) / 4
  const furthestFrom = (from: Vec3): Vec3 =>
    points.reduce((best, point) => (squared(point, from) > squared(best, from) ? point : best))
  const one = furthestFrom(points[0])
  const other = furthestFrom(one)
  const centre: Vec3 = [(one[0] + other[0]) / 2, (one[1] + other[1]) / 2, (one[2] + other[2]) / 2]
  const radii = points.map((point) => Math.sqrt(squared(point, centre)))
  let greatest = Math.max(atLeast, Math.sqrt(squared(one, other)))
  for (let i = 0; i < points.length; i++) {
    if (2 * radii[i] <= greatest) continue
    for (let j = 0; j < points.length; j++) {
      if (radii[i] + radii[j] > greatest)
        greatest = Math.max(greatest, Math.sqrt(squared(points[i], points[j])))
    }
  }
  return greatest
}
