import { forEachStretch } from '../image/stretches'
import { splineWeights } from '../image/spline'
import { type Grid, type Mask, type Volume } from '../image/volume'
import { mean, quantileOfSorted } from '../statistics/descriptive'
import { sortedSample, valuesWithin } from './levels'

/** The logarithm of a multiplicative field: a cube of cubic B-spline control points, x fastest. */
export type BiasField = readonly number[]

/** The value of a spline at one of the evenly spaced steps along one of a lattice's lines. */
type LineSampler = (line: number, step: number) => number

/** Samples the last axis of a lattice, which has `points` control points, at `length` steps. */
function alongLast(values: ArrayLike<number>, points: number, length: number): LineSampler {
  const lines = values.length / points
  const spans = points - 3
  const weights = new Float64Array(4 * length)
  const firsts = Int32Array.from({ length }, (_, step) => {
    // As in ITK, the last voxel is moved back by 0.001 of a step, so that it is inside the last
    // span.
    const position = (Math.min(step, length - 1.001) * spans) / (length - 1)
    const span = Math.floor(position)
    splineWeights(position - span, weights, 4 * step)
    return span * lines
  })
  return (line, step) => {
    const first = firsts[step] + line
    return Math.fround(
      weights[4 * step] * values[first] +
        weights[4 * step + 1] * values[first + lines] +
        weights[4 * step + 2] * values[first + 2 * lines] +
        weights[4 * step + 3] * values[first + 3 * lines],
    )
  }
}

/** Evaluates the last axis of a lattice at `length` steps, and makes it the first. */
function expandLast(values: ArrayLike<number>, points: number, length: number): Float32Array {
  const valueAt = alongLast(values, points, length)
  const expanded = new Float32Array((values.length / points) * length)
  for (let line = 0, at = 0; at < expanded.length; line++) {
    for (let step = 0; step < length; step++) expanded[at++] = valueAt(line, step)
  }
  return expanded
}

/** For each row of a grid, the control points of the field along that row. */
function rowSplines(field: BiasField, { size }: Grid): [values: Float32Array, points: number] {
  const points = Math.round(Math.cbrt(field.length))
  return [expandLast(expandLast(field, points, size[2]), points, size[1]), points]
}

/** The log field at every voxel. As in ITK, the lattice is stretched from the first voxel to the last. */
export function logField(field: BiasField, grid: Grid): Volume<Float32Array> {
  return { grid, voxels: expandLast(...rowSplines(field, grid), grid.size[0]) }
}

export function removeBias(
  { grid, voxels: source }: Volume,
  field: BiasField,
): Volume<Float32Array> {
  const [width] = grid.size
  const logFieldAt = alongLast(...rowSplines(field, grid), width)
  const voxels = new Float32Array(source.length)
  // Most of a skull-stripped scan is zero and needs no correction.
  forEachStretch(source, (start, end) => {
    let row = Math.floor(start / width)
    for (let at = start, x = start - row * width; at < end; at++) {
      if (source[at] !== 0) voxels[at] = source[at] * Math.exp(-logFieldAt(row, x))
      if (++x < width) continue
      x = 0
      row++
    }
  })
  return { grid, voxels }
}

export interface FieldSummary {
  /** The field rescaled to leave the mask's geometric mean intensity as it was. */
  readonly centred: BiasField
  /** How much stronger the field is at its 95th percentile than at its 5th: 0.2 for a fifth. */
  readonly strength: number
}

export function summariseField(field: BiasField, mask: Mask): FieldSummary {
  const values = valuesWithin(logField(field, mask.grid), mask)
  const centre = mean(values)
  const sorted = sortedSample(values)
  return {
    centred: field.map((point) => point - centre),
    strength: Math.expm1(quantileOfSorted(sorted, 0.95) - quantileOfSorted(sorted, 0.05)),
  }
}
