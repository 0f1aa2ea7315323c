import { sameGrid } from '../image/geometry'
import type { Mask, Series } from '../image/volume'
import { InputError } from '../input-error'
import type { Bolus } from './bolus'

/** The offsets of a mask's voxels that have a value in every frame. */
export function measuredVoxels(series: Series, mask: Mask): number[] {
  if (!sameGrid(series.grid, mask.grid))
    throw new Error("A mask must be placed on the series' grid first")
  const offsets = []
  for (let at = 0; at < mask.voxels.length; at++) {
    if (mask.voxels[at] !== 0 && series.frames.every((frame) => Number.isFinite(frame[at])))
      offsets.push(at)
  }
  return offsets
}

/** A region's mean signal in each frame. */
export function signalCurve(series: Series, mask: Mask): Float64Array {
  const offsets = measuredVoxels(series, mask)
  if (offsets.length === 0) {
    throw new InputError(
      'The region has no voxel with a value in every frame of the series. Check that it lies within the scanned slices.',
    )
  }
  return Float64Array.from(
    series.frames,
    (frame) => offsets.reduce((sum, at) => sum + frame[at], 0) / offsets.length,
  )
}

/** The mean of the frames from `first` up to but not including `end`. */
export function meanOver(curve: Float64Array, first: number, end: number): number {
  let sum = 0
  for (let frame = first; frame < end; frame++) sum += curve[frame]
  return sum / (end - first)
}

/**
 * The change in relaxation rate, ΔR2* = −ln(S / S₀) / TE, per second, to which concentration is
 * taken to be proportional. A signal that is not positive has none.
 */
export function concentrationCurve(
  signal: Float64Array,
  { baselineStart, arrival }: Bolus,
  echoTimeMs: number,
  target: Float64Array = new Float64Array(signal.length),
): Float64Array {
  const baseline = meanOver(signal, baselineStart, arrival)
  for (let frame = 0; frame < signal.length; frame++) {
    target[frame] =
      signal[frame] > 0 && baseline > 0
        ? (1000 * Math.log(baseline / signal[frame])) / echoTimeMs
        : NaN
  }
  return target
}
