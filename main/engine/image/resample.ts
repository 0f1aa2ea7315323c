import { aroundAxis, readBlock } from './block'
import type { Box } from './box'
import { cornerIndices, type IndexMap, indexMap } from './geometry'
import { Interpolant, locate } from './interpolant'
import { blankNearMissing, fillMissing, hasMissing } from './missing'
import { halfUp, resampleNearest } from './nearest'
import { fillOutside, place, spansInside } from './overlap'
import { splineReachVoxels, toSplineCoefficients } from './spline'
import { type Grid, type Vec3, vec3, type Volume, voxelCount } from './volume'

export type Interpolator = 'nearest' | 'linear' | 'cubic'

/**
 * What lies past the volume. A number fills all beyond the edge voxels' outer faces, as in ITK.
 * `nearest` continues the edge voxels, as IBSI and SciPy's mode of that name do.
 */
export type Outside = number | 'nearest'

/**
 * The part of a volume that is needed to resample it, and the map from the target grid into that
 * part.
 */
interface Source extends IndexMap {
  readonly values: Float64Array
  readonly box: Box
  /** Voxels read along each axis for one sample: 2 for linear, 4 for cubic. */
  readonly taps: number
}

/**
 * A volume's values at the voxel centres of any grid, in float64. A voxel whose nearest source
 * voxel is NaN is NaN; its neighbours are interpolated across the gap. Where `wanted` is given,
 * the voxels at which it is 0 may hold anything.
 */
export function resample(
  volume: Volume,
  grid: Grid,
  interpolator: Interpolator,
  outside: Outside = 0,
  wanted?: Uint8Array,
): Volume<Float64Array> {
  const map = indexMap(grid, volume.grid)
  const spans = outside === 'nearest' ? null : spansInside(map, grid.size, volume.grid.size)
  const finished = (voxels: Float64Array): Volume<Float64Array> => {
    if (spans) fillOutside(voxels, spans, Number(outside))
    return { grid, voxels }
  }
  if (interpolator === 'nearest') {
    return finished(new Float64Array(resampleNearest(volume, grid, 'nearest').voxels))
  }
  const box = sourceBox(map, grid, volume.grid.size, interpolator, outside)
  const block = readBlock(volume, box, 'nearest')
  const gapped = hasMissing(block)
  const source: Source = {
    box,
    values: gapped ? readBlock(fillMissing(volume), box, 'nearest', block) : block,
    taps: interpolator === 'cubic' ? 4 : 2,
    origin: vec3((axis) => map.origin[axis] - box.start[axis]),
    steps: map.steps,
  }
  const voxels = axesAligned(map)
    ? interpolateByAxis(source, grid.size)
    : interpolateByVoxel(source, grid.size, spans, wanted)
  if (gapped) blankNearMissing({ grid, voxels }, volume)
  return finished(voxels)
}

/** The part of a volume that has any effect on the values at a grid's voxels. */
export function sourceBox(
  map: IndexMap,
  grid: Grid,
  size: Vec3,
  interpolator: Interpolator,
  outside: Outside,
): Box {
  const margin = interpolator === 'cubic' ? splineReachVoxels : 1
  // Twelve copies of the edge voxel are what SciPy's spline sees in its `nearest` mode.
  const overhang = interpolator === 'cubic' && outside === 'nearest' ? 12 : 0
  const limit = (index: number, axis: number): number => {
    const extra = size[axis] > 1 ? overhang : 0
    return Math.min(Math.max(index, -extra), size[axis] - 1 + extra)
  }
  const corners = (axis: number): number[] =>
    cornerIndices(grid).map((corner) => place(map, axis, ...corner))
  const start = vec3((axis) => limit(Math.floor(Math.min(...corners(axis))) - margin, axis))
  const last = vec3((axis) => limit(Math.ceil(Math.max(...corners(axis))) + margin, axis))
  return { start, size: vec3((axis) => last[axis] - start[axis] + 1) }
}

function axesAligned({ steps }: IndexMap): boolean {
  return steps.every((step, from) =>
    step.every((part, to) => from === to || Math.abs(part) < 1e-11),
  )
}

/** Interpolates one axis at a time, starting with the axis that shrinks most. */
function interpolateByAxis(
  { values, box, origin, steps, taps: fullTaps }: Source,
  target: Vec3,
): Float64Array {
  let size = box.size
  for (const axis of [0, 1, 2].sort((a, b) => target[a] / size[a] - target[b] / size[b])) {
    const count = target[axis]
    const positions = Array.from({ length: count }, (_, n) => origin[axis] + n * steps[axis][axis])
    // A spline passes through its samples, so on voxel centres it is only a copy.
    const onCentres = positions.every((p) => Math.abs(p - Math.round(p)) < 1e-9)
    const taps = onCentres ? 2 : fullTaps
    if (taps === 4) toSplineCoefficients(values, size, axis)
    const indices = new Int32Array(count * taps)
    const weights = new Float64Array(count * taps)
    positions.forEach((p, n) => locate(p, size[axis], taps, indices, weights, n * taps))
    values = blendRows(values, aroundAxis(size, axis), taps, indices, weights)
    size = vec3((other) => (other === axis ? count : size[other]))
  }
  return values
}

function blendRows(
  values: Float64Array,
  { inner, length, outer }: ReturnType<typeof aroundAxis>,
  taps: number,
  indices: Int32Array,
  weights: Float64Array,
): Float64Array {
  const result = new Float64Array((inner * outer * indices.length) / taps)
  for (let o = 0, at = 0; o < outer; o++) {
    for (let n = 0; n < indices.length; n += taps, at += inner) {
      const a = inner * (o * length + indices[n])
      const b = inner * (o * length + indices[n + 1])
      const wa = weights[n]
      const wb = weights[n + 1]
      if (taps === 2) {
        for (let i = 0; i < inner; i++)
          result[at + i] = values[a + i] + wb * (values[b + i] - values[a + i])
        continue
      }
      const c = inner * (o * length + indices[n + 2])
      const d = inner * (o * length + indices[n + 3])
      const wc = weights[n + 2]
      const wd = weights[n + 3]
      for (let i = 0; i < inner; i++) {
        result[at + i] =
          wa * values[a + i] + wb * values[b + i] + wc * values[c + i] + wd * values[d + i]
      }
    }
  }
  return result
}

function interpolateByVoxel(
  source: Source,
  target: Vec3,
  spans: Int32Array | null,
  wanted?: Uint8Array,
): Float64Array {
  const interpolant = new Interpolant(source.values, source.box.size, source.taps)
  const result = new Float64Array(voxelCount({ size: target }))
  const step = Float64Array.from(source.steps[0])
  const start = new Float64Array(3)
  const point = new Float64Array(3)
  for (let z = 0, row = 0; z < target[2]; z++) {
    for (let y = 0; y < target[1]; y++, row++) {
      for (let axis = 0; axis < 3; axis++) start[axis] = place(source, axis, 0, y, z)
      const end = spans ? spans[2 * row + 1] : target[0]
      for (let x = spans ? spans[2 * row] : 0, at = row * target[0] + x; x < end; x++, at++) {
        if (wanted?.[at] === 0) continue
        point[0] = start[0] + x * step[0]
        point[1] = start[1] + x * step[1]
        point[2] = start[2] + x * step[2]
        interpolant.write(point, 0, result, at)
      }
    }
  }
  return result
}

/** Writes a volume's values at fractional voxel indices, which are stored as x, y and z in turn. */
export type Sampler = (points: Float64Array, values: Float64Array) => void

/** What `resample` does, at any points, for maps between grids that are not affine. */
export function sampler(volume: Volume, interpolator: Interpolator, outside = 0): Sampler {
  const { voxels, grid } = volume
  const [width, height, depth] = grid.size
  const known = (): Float64Array =>
    hasMissing(voxels) ? fillMissing(volume).voxels : new Float64Array(voxels)
  const interpolant =
    interpolator === 'nearest'
      ? null
      : new Interpolant(known(), grid.size, interpolator === 'cubic' ? 4 : 2)
  return (points, values) => {
    for (let at = 0; at < values.length; at++) {
      const i = Math.floor(points[3 * at] + halfUp)
      const j = Math.floor(points[3 * at + 1] + halfUp)
      const k = Math.floor(points[3 * at + 2] + halfUp)
      const isInside = i >= 0 && i < width && j >= 0 && j < height && k >= 0 && k < depth
      values[at] = isInside ? voxels[i + width * (j + height * k)] : outside
      if (isInside && Number.isFinite(values[at])) interpolant?.write(points, 3 * at, values, at)
    }
  }
}
