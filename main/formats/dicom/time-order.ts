import { FileError } from '../image/file-error'
import type { Slice, SliceTime } from './slices'

const secondsPerDay = 86_400

/**
 * If frames are this close, the acquisition is continuous, and a longer wait means a missing frame.
 */
const continuousSeconds = 5

export function lowerMedian(values: readonly number[]): number {
  return [...values].sort((a, b) => a - b)[(values.length - 1) >> 1]
}

export function differences(values: readonly number[]): number[] {
  return values.slice(1).map((value, index) => value - values[index])
}

/** Times without a date start again at midnight. */
function clockOf(slices: readonly Slice[]): (time: SliceTime) => number {
  const latest = slices.reduce((most, { time }) => Math.max(most, time.seconds ?? 0), 0)
  const wraps = (seconds: number): boolean =>
    latest < secondsPerDay && latest - seconds > secondsPerDay / 2
  return ({ seconds }) =>
    seconds === undefined ? 0 : seconds + (wraps(seconds) ? secondsPerDay : 0)
}

/** Orders the slices of one position. Indices may start again in each part of a split series. */
export function inTimeOrder(path: string, slices: readonly Slice[]): Slice[] {
  const clock = clockOf(slices)
  const isSplit = slices.some(({ seriesUid }) => seriesUid !== slices[0].seriesUid)
  const keys = ({ time, frame }: Slice): (number | undefined)[] => [
    isSplit ? 0 : time.index,
    clock(time),
    time.triggerMs,
    time.acquisition,
    time.instance,
    frame,
  ]
  const compare = (a: Slice, b: Slice): number => {
    const other = keys(b)
    return keys(a).reduce<number>((order, key, i) => order || (key ?? 0) - (other[i] ?? 0), 0)
  }
  const ordered = [...slices].sort(compare)
  if (ordered.some((slice, t) => t > 0 && compare(ordered[t - 1], slice) === 0)) {
    throw new FileError(
      path,
      'several images lie in the same place with nothing to order them in time. Remove the copies, or give one file.',
    )
  }
  return ordered
}

/**
 * The interval between time points, or null where it is unknown or uneven. Refuses a series
 * whose numbering or timing shows that a time point is missing.
 */
export function checkedInterval(path: string, ordered: readonly Slice[]): number | null {
  const refuse = (cause: string): never => {
    throw new FileError(path, `${cause}. Export the whole series again.`)
  }
  const times = ordered.map(({ time }) => time)
  const [{ indexCount = 0, index: firstIndex }] = times
  if (ordered.length === 1) return null
  const indexSteps = differences(times.map(({ index }) => index ?? 0))
  const indexStep = indexSteps.reduce((least, step) => Math.min(least, step))
  const skipped = indexSteps.findIndex((step) => step > Math.max(1, indexStep))
  if (skipped >= 0) refuse(`a time point is missing after number ${skipped + 1}`)
  if (firstIndex !== undefined && indexCount > ordered.length) {
    refuse(`it has ${ordered.length} of its ${indexCount} time points`)
  }
  // GE gives every time point the same acquisition time, and distinguishes them by trigger time.
  const clocks = [times.map(clockOf(ordered)), times.map(({ triggerMs = 0 }) => triggerMs / 1000)]
  const waits = clocks.map(differences).find((steps) => steps.every((step) => step > 0))
  if (!waits) return null
  const mean = waits.reduce((sum, wait) => sum + wait) / waits.length
  const usual = lowerMedian(waits)
  // Some scanners give times in whole seconds.
  const slack = waits.every(Number.isInteger) && mean > 1 ? 1 : 0
  const isLong = (wait: number): boolean => wait > 1.5 * usual && wait > usual + slack
  if (usual <= continuousSeconds && waits.some(isLong)) {
    refuse(`a time point is missing after number ${waits.findIndex(isLong) + 1}`)
  }
  const isEven = waits.every((wait) => Math.abs(wait - usual) <= Math.max(0.1 * usual, slack))
  return isEven ? Number(mean.toFixed(4)) : null
}
