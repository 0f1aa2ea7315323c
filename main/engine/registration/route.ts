import { type Grid, type Vec3, vec3 } from '../image/volume'
import {
  about,
  gridCentreMm,
  inverse,
  linearPart,
  moveGrid,
  rotation,
  type Transform,
} from './transform'

/** A registration mended by hand. */
export interface Adjustment {
  readonly translationMm: Vec3
  readonly rotationDegrees: Vec3
}

/** One registration, and the correction that a person made to it. */
export interface Leg {
  readonly fixedGrid: Grid
  readonly transform: Transform
  readonly adjustment: Adjustment | null
}

/** The way from the grid of a prepared exam to one of its sources, to be resampled in one go. */
export interface Route {
  readonly grid: Grid
  readonly legs: readonly Leg[]
}

export function routeTransform({ legs }: Route): Transform {
  return legs.flatMap(({ fixedGrid, transform, adjustment }) => {
    if (!adjustment) return transform
    const turn = rotation(vec3((axis) => (adjustment.rotationDegrees[axis] * Math.PI) / 180))
    // The person moved the image, so the point that is looked up in it moves the other way.
    const moved = about('rigid', turn, gridCentreMm(fixedGrid), adjustment.translationMm)
    return [inverse(moved), ...transform]
  })
}

/** The way back along a leg that holds no deformation. */
export function reversed(leg: Leg): Leg {
  const steps = routeTransform({ grid: leg.fixedGrid, legs: [leg] })
  const transform = steps.toReversed().map((step) => {
    if (step.kind === 'bspline') throw new Error('A deformation cannot be reversed')
    return inverse(step)
  })
  return { ...leg, transform, adjustment: null }
}

/** Where a route of linear steps puts a scan's own voxels, beside its reference. None is resampled. */
export function gridOnReference(grid: Grid, route: Route): Grid {
  const transform = routeTransform(route)
  return transform.length > 0 ? moveGrid(grid, [inverse(linearPart(transform))]) : grid
}
