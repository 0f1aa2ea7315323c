import { splineWeights } from '../image/spline'
import { type Grid, type Mask, type Volume } from '../image/volume'
import { mean, quantileOfSorted } from '../statistics/descriptive'
import { sortedSample, valuesWithin } from './levels'

/** The logarithm of a multiplicative field: a cube of cubic B-spline control points, x fastest. */
export type BiasField = readonly number[]

/** Evaluates the last axis of a lattice at `length` points, and makes it the first. */
function expandLast(values: ArrayLike<number>, points: number, length: number): Float32Array {
  const others = values.length / points
  const spans = points - 3
  const weights = new Float64Array(4 * length)
  const firsts = Int32Array.from({ length }, (_, n) => {
    // ITK draws the last voxel a thousandth of a step back into the last span.
    const position = (Math.min(n, length - 1.001) * spans) / (length - 1)
    const span = Math.floor(position)
    splineWeights(position - span, weights, 4 * n)
    return span * others
  })
  const expanded = new Float32Array(others * length)
  for (let other = 0, at = 0; other < others; other++) {
    for (let n = 0; n < length; n++) {
      const first = firsts[n] + other
      expanded[at++] =
        weights[4 * n] * values[first] +
        weights[4 * n + 1] * values[first + others] +
        weights[4 * n + 2] * values[first + 2 * others] +
        weights[4 * n + 3] * values[first + 3 * others]
    }
  }
  return expanded
}

/** The log field at every voxel. As in ITK, the lattice is stretched from the first voxel to the last. */
export function logField(field: BiasField, grid: Grid): Volume<Float32Array> {
  const points = Math.round(Math.cbrt(field.length))
  const [width, height, depth] = grid.size
  const voxels = expandLast(
    expandLast(expandLast(field, points, depth), points, height),
    points,
    width,
  )
  return { grid, voxels }
}

export function removeBias(
  { grid, voxels: source }: Volume,
  field: BiasField,
): Volume<Float32Array> {
  const { voxels } = logField(field, grid)
  for (let at = 0; at < voxels.length; at++) voxels[at] = source[at] * Math.exp(-voxels[at])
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
