import type { Voxels } from '../image/volume'
import { InputError } from '../input-error'
import type { Region } from './region'

export interface Spread {
  readonly mean: number
  readonly sd: number
}

/** The mean and SD of the finite values. The variance's divisor is their count minus `lost`. */
export function spreadOf(values: Voxels, lost = 0): Spread {
  let count = 0
  let sum = 0
  for (let n = 0; n < values.length; n++) {
    if (!Number.isFinite(values[n])) continue
    count++
    sum += values[n]
  }
  const mean = sum / count
  let squares = 0
  for (let n = 0; n < values.length; n++) {
    if (Number.isFinite(values[n])) squares += (values[n] - mean) ** 2
  }
  const sd = Math.sqrt(squares / (count - lost))
  // If all values are equal, the SD is only rounding error, so it is set to 0.
  return { mean, sd: sd > 1e-11 * Math.abs(mean) ? sd : 0 }
}

export function zScores(
  values: Voxels,
  { mean, sd }: Spread,
  scale = 1,
  clip = Infinity,
): Float64Array {
  const scores = new Float64Array(values.length)
  for (let n = 0; n < values.length; n++) {
    const score = Number.isFinite(values[n]) ? (values[n] - mean) / sd : NaN
    scores[n] = Math.max(Math.min(score, clip), -clip) * scale
  }
  return scores
}

export function requireBrain(brain: Region | null): Region {
  if (brain) return brain
  throw new InputError(
    'Z-scores or grey levels over the brain need a brain mask, and there is none. Give one, or take them over the region.',
  )
}
