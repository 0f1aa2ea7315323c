import type { Vec3 } from '../../image/volume'
import { argMax } from '../../statistics/descriptive'
import { Chain } from './chain'
import { diameterMm } from './furthest-pair'
import type { Planes } from './surface'

function sidesOf({ lines }: Planes): Chain[] {
  return [new Chain(lines, 1), new Chain(lines, -1)]
}

/** Appends the corners of one plane's convex hull, as x, y and z in turn. */
function addHull(planes: Planes, plane: number, sides: Chain[], points: number[]): number[] {
  const { ends, lines, lineStride } = planes
  for (let side = 0; side < 2; side++) {
    const chain = sides[side]
    chain.end = 0
    let at = plane * planes.planeStride + side
    for (let line = 0; line < lines; line++, at += lineStride) {
      if (ends[at] > 0) chain.add(line, ends[at])
    }
    for (let n = 0; n < chain.end; n += 2) {
      const point = points.push(plane, plane, plane) - 3
      points[point + planes.across] = chain.corners[n] | 0
      points[point + planes.along] = chain.corners[n + 1] | 0
    }
  }
  return points
}

/** Points that include every corner of the whole mesh's convex hull, as x, y and z in turn. */
export function hullCandidates(planes: Planes): number[] {
  const sides = sidesOf(planes)
  const points: number[] = []
  for (let plane = 0; plane < planes.boundsMm.length; plane++) addHull(planes, plane, sides, points)
  return points
}

/** The greatest distance between two vertices of one plane. The widest planes are tried first. */
export function planarDiameterMm(planes: Planes, spacingMm: Vec3): number {
  const sides = sidesOf(planes)
  const bounds = planes.boundsMm.slice()
  for (let greatest = 0; ;) {
    const widest = argMax(bounds)
    if (bounds[widest] <= greatest) return greatest
    greatest = diameterMm(addHull(planes, widest, sides, []), spacingMm, greatest)
    bounds[widest] = 0
  }
}
