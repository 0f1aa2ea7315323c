import { type Vec3, vec3 } from '../../image/volume'
import type { Convention } from '../convention'
import type { Region } from '../region'
import type { Sample } from '../sample'
import { type Autocorrelation, autocorrelationOf } from './autocorrelation'
import { hullCandidates, planarDiameterMm } from './diameters'
import { convexHull, ellipsoid, enclosingEllipsoid, type Hull } from './enclosures'
import { momentsOf } from './moments'
import { orientedBox } from './oriented-box'
import { meshSolid, type Solid, type Surface, surfaceOf } from './surface'
import { principalVariances } from './vectors'

function lazy<Value>(compute: () => Value): () => Value {
  let value: Value | undefined
  return () => (value ??= compute())
}

/** A region's geometry. Each part is worked out when a feature first asks for it. */
export interface Shape {
  readonly sample: Sample
  readonly outline: Region
  readonly surface: () => Surface
  readonly mesh: () => Solid
  /** The greatest distance within a plane across an axis. */
  readonly planarDiameterMm: (axis: number) => number
  /** Points, as x, y and z in half voxels, that include the corners of the convex hull. */
  readonly extremes: () => number[]
  readonly centreMm: () => Vec3
  /** Four standard deviations along each principal axis, longest first. */
  readonly axesMm: () => Vec3
  readonly hull: () => Hull
  readonly orientedBox: () => Solid
  readonly principalEllipsoid: () => Solid
  readonly enclosingEllipsoid: () => Solid
  readonly autocorrelation: () => Autocorrelation
}

export function shapeOf(sample: Sample, convention: Convention): Shape {
  const { outline } = sample
  const surface = lazy(() => surfaceOf(outline))
  const extremes = lazy(() => hullCandidates(surface().planes[2]))
  const moments = lazy(() => momentsOf(outline))
  const hull = lazy(() => convexHull(extremes(), outline.grid.spacingMm))
  const axesMm = lazy(() => {
    const variances = principalVariances(moments().covariance)
    const count = outline.voxelCount
    // IBSI's reference values divide by N - 1, and PyRadiomics by N. One voxel has no axes.
    const correction = count < 2 ? NaN : convention === 'ibsi' ? count / (count - 1) : 1
    return vec3((axis) => 4 * Math.sqrt(correction * variances[axis]))
  })
  return {
    sample,
    outline,
    surface,
    mesh: lazy(() => meshSolid(surface(), outline, convention)),
    planarDiameterMm: (axis) => planarDiameterMm(surface().planes[axis], outline.grid.spacingMm),
    extremes,
    centreMm: () => moments().centreMm,
    axesMm,
    hull,
    orientedBox: lazy(() => orientedBox(hull())),
    principalEllipsoid: () =>
      ellipsoid(vec3((axis) => (axesMm()[2] > 0 ? axesMm()[axis] / 2 : NaN))),
    enclosingEllipsoid: lazy(() => enclosingEllipsoid(hull())),
    autocorrelation: lazy(() => autocorrelationOf(sample.region, sample.distribution())),
  }
}
