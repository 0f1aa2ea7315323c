import type { Vec3 } from '../../image/volume'
import type { Region } from '../region'
import { Chain } from './chain'
import { diameterMm } from './furthest-pair'
import type { Surface } from './surface'

/** The mesh's vertices by plane across one axis. Only each row's first and last can be on a hull. */
export class Sections {
  private readonly count: number
  private readonly rows: number
  /** The first and last position of each row of each plane. No vertex lies at 0, which marks none. */
  private readonly ends: Uint16Array
  private readonly u: number
  private readonly v: number
  private readonly spacingMm: Vec3
  private readonly sides: readonly Chain[]

  constructor({ vertices }: Surface, { box, grid }: Region, axis: number) {
    const u = (this.u = axis === 1 ? 0 : 1)
    const v = (this.v = 3 - axis - u)
    const rows = (this.rows = 2 * box.size[u] + 2)
    this.count = 2 * box.size[axis] + 2
    this.spacingMm = grid.spacingMm
    this.sides = [new Chain(rows, 1), new Chain(rows, -1)]
    const ends = (this.ends = new Uint16Array(2 * this.count * rows))
    // Vertices come in raster order, so the last to be written to a row is its furthest, either way.
    for (let n = 0, back = vertices.length - 3; back >= 0; n += 3, back -= 3) {
      ends[2 * (vertices[back + axis] * rows + vertices[back + u])] = vertices[back + v]
      ends[2 * (vertices[n + axis] * rows + vertices[n + u]) + 1] = vertices[n + v]
    }
  }

  /** Points that include every corner of the whole mesh's convex hull, as x, y and z in turn. */
  corners(): number[] {
    const points: number[] = []
    for (let plane = 0; plane < this.count; plane++) this.addHull(plane, points)
    return points
  }

  /** The greatest distance between two vertices of one plane. */
  greatestDiameterMm(): number {
    const bounds = Array.from({ length: this.count }, (_, plane) => ({
      plane,
      mm: this.boundMm(plane),
    }))
    let greatest = 0
    for (const { plane, mm } of bounds.sort((a, b) => b.mm - a.mm)) {
      if (mm <= greatest) break
      greatest = diameterMm(this.addHull(plane, []), this.spacingMm, greatest)
    }
    return greatest
  }

  private addHull(plane: number, points: number[]): number[] {
    const { ends, rows, sides } = this
    for (let side = 0; side < 2; side++) {
      const chain = sides[side]
      chain.end = 0
      for (let row = 0, at = 2 * plane * rows + side; row < rows; row++, at += 2) {
        if (ends[at] > 0) chain.add(row, ends[at])
      }
      for (let n = 0; n < chain.end; n += 2) {
        const at = points.push(plane, plane, plane) - 3
        points[at + this.u] = chain.corners[n] | 0
        points[at + this.v] = chain.corners[n + 1] | 0
      }
    }
    return points
  }

  /** The width of a circle around a plane's vertices, centred on their bounding box. */
  private boundMm(plane: number): number {
    const { ends, rows } = this
    const first = 2 * plane * rows
    let top = 0
    let bottom = rows - 1
    while (top < rows && ends[first + 2 * top] === 0) top++
    while (bottom > top && ends[first + 2 * bottom] === 0) bottom--
    let left = 0xffff
    let right = 0
    for (let at = first + 2 * top; at <= first + 2 * bottom; at += 2) {
      left = Math.min(left, (ends[at] - 1) & 0xffff)
      right = Math.max(right, ends[at + 1])
    }
    const su = this.spacingMm[this.u]
    const sv = this.spacingMm[this.v]
    const middle = (left + 1 + right) / 2
    let squared = 0
    for (let row = top; row <= bottom; row++) {
      if (ends[first + 2 * row] === 0) continue
      const du = (row - (top + bottom) / 2) * su
      const dv = Math.max(middle - ends[first + 2 * row], ends[first + 2 * row + 1] - middle) * sv
      if (du * du + dv * dv > squared) squared = du * du + dv * dv
    }
    return Math.sqrt(squared)
  }
}
