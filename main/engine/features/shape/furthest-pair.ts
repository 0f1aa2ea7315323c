import type { Vec3 } from '../../image/volume'

/** Writes each point's squared distance from a place, and returns the offset of the furthest. */
function furthestFrom(
  mm: Float64Array,
  x: number,
  y: number,
  z: number,
  squares: Float64Array,
): number {
  let furthest = 0
  for (let n = 0, at = 0; at < mm.length; n++, at += 3) {
    const dx = mm[at] - x
    const dy = mm[at + 1] - y
    const dz = mm[at + 2] - z
    squares[n] = dx * dx + dy * dy + dz * dz
    if (squares[n] > squares[furthest]) furthest = n
  }
  return 3 * furthest
}

function inMm(points: readonly number[], spacingMm: Vec3): Float64Array {
  const mm = new Float64Array(points.length)
  for (let at = 0; at < mm.length; at++) mm[at] = (points[at] * spacingMm[at % 3]) / 2
  return mm
}

/** The indices of the points that are further than `radius`, furthest first. */
function beyond(squares: Float64Array, radius: number): number[] {
  const outer: number[] = []
  for (let n = 0; n < squares.length; n++) if (Math.sqrt(squares[n]) > radius) outer.push(n)
  return outer.sort((a, b) => squares[b] - squares[a])
}

function searchPairs(
  mm: Float64Array,
  squares: Float64Array,
  outer: readonly number[],
  greatest: number,
): number {
  for (let i = 0; i < outer.length; i++) {
    const at = 3 * outer[i]
    const radius = Math.sqrt(squares[outer[i]])
    for (let j = i + 1; j < outer.length && radius + Math.sqrt(squares[outer[j]]) > greatest; j++) {
      const to = 3 * outer[j]
      const squared =
        (mm[at] - mm[to]) ** 2 + (mm[at + 1] - mm[to + 1]) ** 2 + (mm[at + 2] - mm[to + 2]) ** 2
      if (squared > greatest * greatest) greatest = Math.sqrt(squared)
    }
  }
  return greatest
}

/**
 * The greatest distance between points, given as x, y and z in half voxels, or `atLeast` if that is
 * greater. Two points lie no further apart than the sum of their distances from a centre, so with
 * the points in order of that distance few pairs are tried.
 */
export function diameterMm(points: readonly number[], spacingMm: Vec3, atLeast = 0): number {
  const mm = inMm(points, spacingMm)
  const squares = new Float64Array(mm.length / 3)
  const one = furthestFrom(mm, mm[0], mm[1], mm[2], squares)
  const other = furthestFrom(mm, mm[one], mm[one + 1], mm[one + 2], squares)
  const greatest = Math.max(atLeast, Math.sqrt(squares[other / 3]))
  const middle = (axis: number): number => (mm[one + axis] + mm[other + axis]) / 2
  const outermost = Math.sqrt(
    squares[furthestFrom(mm, middle(0), middle(1), middle(2), squares) / 3],
  )
  return searchPairs(mm, squares, beyond(squares, greatest - outermost), greatest)
}
