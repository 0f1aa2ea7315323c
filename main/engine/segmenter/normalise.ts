import type { Vec3 } from '../image/volume'
import { cholesky, solveCholesky } from '../learning/cholesky'
import { median, quantile } from '../statistics/descriptive'
import { blockOffsets } from './blocks'

/** Normalised intensities are stored as int8, in these steps. */
export const intensityStep = 1 / 16
export const noValue = -128

const termCount = 10

/** The terms of a quadratic in coordinates that run from -1 to 1. */
function quadraticTerms(x: number, y: number, z: number): number[] {
  return [1, x, y, z, x * x, y * y, z * z, x * y, x * z, y * z]
}

interface Sample {
  readonly terms: readonly number[]
  readonly value: number
}

/** Means of blocks of 2 × 2 × 2 voxels, which depend less on noise and resolution than voxels do. */
function sampleBlocks(values: ArrayLike<number>, valid: Uint8Array, size: Vec3): Sample[] {
  const [width, height, depth] = size
  const stride = Math.max(1, Math.round(Math.cbrt(valid.length / 30_000)))
  const corners = [...blockOffsets({ size })]
  const samples: Sample[] = []
  for (let z = 0; z < depth - 1; z += stride) {
    for (let y = 0; y < height - 1; y += stride) {
      for (let x = 0; x < width - 1; x += stride) {
        const at = x + width * (y + height * z)
        if (!corners.every((corner) => valid[at + corner])) continue
        samples.push({
          terms: quadraticTerms((2 * x) / width - 1, (2 * y) / height - 1, (2 * z) / depth - 1),
          value: corners.reduce((sum, corner) => sum + values[at + corner], 0) / 8,
        })
      }
    }
  }
  return samples
}

function evaluate(coefficients: Float64Array, terms: readonly number[]): number {
  let sum = 0
  for (let n = 0; n < termCount; n++) sum += coefficients[n] * terms[n]
  return sum
}

/** The median absolute residual, scaled to estimate a normal standard deviation. */
function robustSpread(residuals: readonly number[]): number {
  return 1.4826 * median(residuals.map(Math.abs))
}

/**
 * The level of normal tissue across the head, which follows the bias field. Tukey's weights leave
 * out fluid and lesions, and a ridge keeps the field from bending into a large faint tumour.
 */
function fitTissueLevel(samples: readonly Sample[]): Float64Array {
  const field = new Float64Array(termCount)
  field[0] = median(samples.map(({ value }) => value))
  for (let round = 0; round < 5; round++) {
    const residuals = samples.map(({ terms, value }) => value - evaluate(field, terms))
    const reach = 3 * robustSpread(residuals)
    if (!(reach > 0)) break
    const rows = Array.from({ length: termCount }, () => new Float64Array(termCount))
    field.fill(0)
    samples.forEach(({ terms, value }, n) => {
      const weight = Math.max(0, 1 - (residuals[n] / reach) ** 2) ** 2
      for (let i = 0; i < termCount; i++) {
        field[i] += weight * terms[i] * value
        for (let j = 0; j <= i; j++) rows[i][j] += weight * terms[i] * terms[j]
      }
    })
    for (let i = 1; i < termCount; i++) rows[i][i] += (i < 4 ? 0.001 : 0.006) * rows[0][0]
    cholesky(rows)
    solveCholesky(rows, field)
  }
  return field
}

/** asinh, which keeps vessels and fat within int8, tabulated in steps of 1/64 from -32 to 32. */
const compressed = Int8Array.from({ length: 4097 }, (_, n) =>
  Math.max(-127, Math.min(127, Math.round((3 * Math.asinh((n - 2048) / 64 / 3)) / intensityStep))),
)

/**
 * A scan with no units and no bias field: 0 is normal tissue, and 1 is about the spread within it.
 * Null for a scan with no contrast.
 */
export function normalise(
  values: ArrayLike<number>,
  valid: Uint8Array,
  size: Vec3,
): Int8Array | null {
  const samples = sampleBlocks(values, valid, size)
  if (samples.length < 100) return null
  const field = fitTissueLevel(samples)
  const darkest = quantile(
    samples.map(({ value }) => value),
    0.01,
  )
  const range = field[0] - darkest
  if (!(range > 1e-6 * Math.abs(darkest))) return null
  const contrast = (value: number, level: number): number =>
    (value - level) / Math.max(level - darkest, 0.4 * range)
  const spread = robustSpread(
    samples.map(({ terms, value }) => contrast(value, evaluate(field, terms))),
  )
  if (spread < 1e-6) return null
  // The unit is the geometric mean of two estimates. The tissue's own spread varies with noise, and
  // its distance from fluid varies with how well the fluid was suppressed.
  const unit = Math.sqrt(0.22 * Math.max(spread, 0.02))
  const [width, height, depth] = size
  const result = new Int8Array(valid.length).fill(noValue)
  for (let k = 0, at = 0; k < depth; k++) {
    for (let j = 0; j < height; j++) {
      const [y, z] = [(2 * j) / height - 1, (2 * k) / depth - 1]
      const constant = evaluate(field, quadraticTerms(0, y, z))
      const slope = field[1] + field[7] * y + field[8] * z
      for (let i = 0; i < width; i++, at++) {
        if (valid[at] === 0) continue
        const x = (2 * i) / width - 1
        const score = contrast(values[at], constant + x * (slope + x * field[4])) / unit
        result[at] = compressed[Math.max(0, Math.min(4096, 64 * score + 2048.5)) | 0]
      }
    }
  }
  return result
}
