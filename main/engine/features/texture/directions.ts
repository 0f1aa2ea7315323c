import { anatomicalAxes, planes, sliceAxisOf } from '../../image/orient'
import { type Grid, type Vec3, vec3 } from '../../image/volume'

/**
 * The anatomical planes, and then the voxel grid's planes, which match tools that ignore anatomy.
 */
export const texturePlanes = [...planes, 'xy', 'xz', 'yz'] as const
export type TexturePlane = (typeof texturePlanes)[number]

/** A step with the name that it has in a column. */
export interface Direction {
  readonly name: string
  /** In voxels towards left, posterior and superior; along x, y and z in a plane of the grid. */
  readonly step: Vec3
}

function isAnatomical(plane: TexturePlane): plane is (typeof planes)[number] {
  return texturePlanes.indexOf(plane) < planes.length
}

/** The component of a `Direction`'s step that leaves a plane. */
export function normalOf(plane: TexturePlane): number {
  return 2 - (texturePlanes.indexOf(plane) % 3)
}

/** The voxel axis along which a plane's slices are stacked. */
export function stackingAxis(grid: Grid, plane: TexturePlane): number {
  return isAnatomical(plane) ? sliceAxisOf(grid, plane) : normalOf(plane)
}

/** A `Direction`'s step along the voxel axes of a grid. */
export function onGrid(grid: Grid, plane: TexturePlane | null, step: Vec3): Vec3 {
  if (plane !== null && !isAnatomical(plane)) return step
  const { axes, signs } = anatomicalAxes(grid)
  return vec3((axis) => step[axes.indexOf(axis)] * signs[axes.indexOf(axis)])
}

/** Steps of these Chebyshev lengths, in raster order. None moves along `fixedAxis`. */
export function stepsAt(distances: readonly number[], fixedAxis: number | null): Vec3[] {
  const [rx, ry, rz] = vec3((axis) => (axis === fixedAxis ? 0 : Math.max(...distances)))
  const steps: Vec3[] = []
  for (let z = -rz; z <= rz; z++) {
    for (let y = -ry; y <= ry; y++) {
      for (let x = -rx; x <= rx; x++) {
        if (distances.includes(Math.max(Math.abs(x), Math.abs(y), Math.abs(z))))
          steps.push([x, y, z])
      }
    }
  }
  return steps
}

/** One of each opposite pair of steps: those that come later in raster order. */
export function forwards(steps: readonly Vec3[]): Vec3[] {
  return steps.slice(steps.length / 2)
}

/** A step by its letters, as in `L`, `RA` and `P2S`. */
export function namedStep(step: Vec3): Direction {
  const letters = step.map((count, axis) =>
    count === 0
      ? ''
      : `${['RL', 'AP', 'IS'][axis][count > 0 ? 1 : 0]}${Math.abs(count) > 1 ? Math.abs(count) : ''}`,
  )
  return { name: letters.join(''), step }
}

/**
 * The 13 directions of space or the 4 of a plane, and with `bothWays` their opposites. Angles turn
 * anticlockwise from the right of the usual radiological view.
 */
export function directionsIn(plane: TexturePlane | null, bothWays: boolean): Direction[] {
  if (plane === null) {
    const steps = stepsAt([1], null)
    return (bothWays ? steps : forwards(steps)).map(namedStep)
  }
  return Array.from({ length: bothWays ? 8 : 4 }, (_, eighth) => {
    const right = Math.round(Math.cos((eighth * Math.PI) / 4))
    const up = Math.round(Math.sin((eighth * Math.PI) / 4))
    const steps: Vec3[] = [
      [0, right, up],
      [right, 0, up],
      [right, -up, 0],
    ]
    return { name: `a${45 * eighth}`, step: steps[normalOf(plane)] }
  })
}
