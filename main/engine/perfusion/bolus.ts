import { InputError } from '../input-error'
import { median } from '../statistics/descriptive'
import type { PerfusionSettings } from './settings'

/** Frames, counted from 0. The baseline runs from `baselineStart` up to but not including `arrival`. */
export interface Bolus {
  readonly baselineStart: number
  readonly arrival: number
  /** The frame of lowest signal. */
  readonly peak: number
  readonly firstPassEnd: number
}

type Overrides = Pick<PerfusionSettings, 'baselineFrames' | 'firstPassEndFrame'>

/** The error message if the series is too short for the settings, otherwise null. */
export function tooFewFrames(
  count: number,
  { baselineFrames, firstPassEndFrame = 0 }: Overrides,
): string | null {
  const last = count - 1
  if (count < 6)
    return `The series has ${count} frames, and perfusion needs at least 6. Check that this is the DSC series.`
  if (baselineFrames && baselineFrames[1] >= last)
    return `baselineFrames must end before the series' last frame, which is ${last}.`
  return firstPassEndFrame > last
    ? `firstPassEndFrame must lie within the series, whose last frame is ${last}.`
    : null
}

/**
 * Finds the bolus in a signal curve, ideally the whole brain's. Frames that the user gave override
 * the detected frames.
 */
export function detectBolus(
  signal: Float64Array,
  { baselineFrames, firstPassEndFrame }: Overrides = {},
): Bolus {
  const last = signal.length - 1
  const cause = tooFewFrames(signal.length, { baselineFrames, firstPassEndFrame })
  if (cause) throw new InputError(cause)
  const [baselineStart, baselineEnd] = baselineFrames ?? detectBaseline(signal)
  const arrival = baselineEnd + 1
  if (firstPassEndFrame !== undefined && firstPassEndFrame < arrival) {
    throw new InputError(
      `firstPassEndFrame must lie between the bolus's arrival, frame ${arrival}, and the last frame, ${last}.`,
    )
  }
  const peak = lowestFrame(signal, arrival, firstPassEndFrame ?? last)
  return {
    baselineStart,
    arrival,
    peak,
    firstPassEnd: firstPassEndFrame ?? detectFirstPassEnd(signal, peak),
  }
}

function lowestFrame(signal: Float64Array, first: number, last: number): number {
  let lowest = first
  for (let frame = first; frame <= last; frame++) if (signal[frame] < signal[lowest]) lowest = frame
  return lowest
}

/** Estimates noise from second differences, which drift and the bolus's slopes hardly affect. */
function noiseSd(signal: Float64Array): number {
  const bends = signal
    .subarray(2)
    .map((value, frame) => Math.abs(value - 2 * signal[frame + 1] + signal[frame]))
  return (1.4826 * median(bends)) / Math.sqrt(6)
}

function detectBaseline(signal: Float64Array): [number, number] {
  const advice = 'Check that this is the DSC series, or set baselineFrames.'
  // A three-frame median stops one corrupted frame from being detected as the bolus.
  const steady = signal.map((value, frame) =>
    median(Float64Array.of(signal[frame - 1] ?? value, value, signal[frame + 1] ?? value)),
  )
  const peak = lowestFrame(steady, 1, signal.length - 1)
  const noise = noiseSd(signal)
  const roughDepth = median(signal.subarray(0, Math.ceil(peak / 2))) - steady[peak]
  const recovered = Math.max(...steady.subarray(peak)) - steady[peak]
  if (!(roughDepth > 6 * noise && recovered > 0.1 * roughDepth)) {
    throw new InputError(
      `No bolus was found: the signal does not dip clearly below its first frames and then recover. ${advice}`,
    )
  }
  let halfway = peak
  while (halfway > 1 && signal[halfway - 1] < steady[peak] + roughDepth / 2) halfway--
  const level = median(signal.subarray(0, halfway))
  const tolerance = Math.max(3 * noise, 0.02 * (level - steady[peak]))
  let end = halfway - 1
  while (end > 0 && signal[end] < level - tolerance) end--
  // The first frames are brighter until the magnetisation is steady.
  let start = 0
  while (start < end && Math.abs(signal[start] - level) > tolerance) start++
  if (start === end)
    throw new InputError(`The bolus arrives with fewer than two steady frames before it. ${advice}`)
  return [start, end]
}

/**
 * The first frame where the signal has recovered by 95%, or has recovered by half and falls again
 * (recirculation).
 */
function detectFirstPassEnd(signal: Float64Array, peak: number): number {
  const last = signal.length - 1
  const rise = median(signal.subarray(Math.floor((peak + last + 1) / 2))) - signal[peak]
  let end = peak
  for (; end < last; end++) {
    const risen = signal[end] - signal[peak]
    if (risen >= 0.95 * rise || (risen > 0.5 * rise && signal[end + 1] <= signal[end])) break
  }
  return end
}
