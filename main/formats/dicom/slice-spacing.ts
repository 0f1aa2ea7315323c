import { FileError } from '../image/file-error'
import type { Slice } from './slices'
import { differences, lowerMedian } from './time-order'

export const samePlaceMm = 0.02

/** How far rounding in the header may move a slice from its place on an even grid. */
export const slackMm = (spacingMm: number): number => samePlaceMm + 0.04 * spacingMm

export const inMm = (value: number): string => `${Number(value.toFixed(2))} mm`

/** The coarsest step that the positions may have been rounded to, as some archives and anonymisers do. */
export function roundingMm(slices: readonly Slice[]): number {
  const coordinates = slices.flatMap(({ positionMm }) => positionMm)
  const isMultiple = (step: number): boolean =>
    coordinates.every((mm) => Math.abs(mm / step - Math.round(mm / step)) < 1e-3)
  return [1, 0.1, 0.01].find(isMultiple) ?? 0
}

/** How far the slice that is furthest from an even spacing lies from it. */
export function unevennessMm(heightsMm: readonly number[]): number {
  const last = heightsMm.length - 1
  const mean = (heightsMm[last] - heightsMm[0]) / last
  return heightsMm.reduce(
    (most, mm, z) => Math.max(most, Math.abs(mm - heightsMm[0] - z * mean)),
    0,
  )
}

/** The least-squares spacing of rounded positions, or the stated one where it fits them as well. */
export function fittedSpacingMm(
  heightsMm: readonly number[],
  errorMm: number,
  statedMm = 0,
): number {
  const count = heightsMm.length
  const residuals = heightsMm.map((mm, z) => mm - z * statedMm)
  if (Math.max(...residuals) - Math.min(...residuals) <= errorMm) return statedMm
  const moment = heightsMm.reduce((sum, mm, z) => sum + mm * (z - (count - 1) / 2), 0)
  return (12 * moment) / (count * (count * count - 1))
}

/**
 * A real change of spacing lasts for at least this many gaps. Fewer wide gaps mean missing slices.
 */
const shortestRun = 3
const wider = 1.8

/**
 * Whether a gap is much wider than its neighbours, with too few similar gaps to be a change of
 * spacing.
 */
function isIsolated(gaps: readonly number[], at: number): boolean {
  const isAlike = (z: number): boolean => gaps[z] * wider > gaps[at]
  let [first, last] = [at, at]
  while (isAlike(first - 1)) first--
  while (isAlike(last + 1)) last++
  return last - first + 1 < Math.min(shortestRun, gaps.length)
}

/** Refuses missing slices, but accepts slices that were acquired at uneven distances. */
export function refuseMissingSlices(
  path: string,
  slices: readonly Slice[],
  heightsMm: readonly number[],
): void {
  const gaps = differences(heightsMm)
  const numberSteps = differences(slices.map(({ time }) => time.instance ?? NaN))
  const isNumberedInOrder = numberSteps.every((step) => step * numberSteps[0] > 0)
  const [leastGap, leastStep] = [Math.min(...gaps), Math.min(...numberSteps.map(Math.abs))]
  const thicknesses = slices.map(({ thicknessMm }) => Math.abs(thicknessMm ?? 0))
  const thinnest = Math.min(...thicknesses)
  const missing = gaps.findIndex((gap, z) => {
    const skipsNumber = isNumberedInOrder && Math.abs(numberSteps[z]) > leastStep
    if (skipsNumber && gap > wider * leastGap) return true
    const thickness = Math.max(thicknesses[z], thicknesses[z + 1])
    const isFilledByThickerSlices = thickness > thinnest && gap < wider * thickness
    return isIsolated(gaps, z) && !isFilledByThickerSlices
  })
  if (missing < 0) return
  const usual = lowerMedian(gaps.filter((gap) => gap * wider <= gaps[missing]))
  throw new FileError(
    path,
    `a slice is missing: there is a gap of ${inMm(gaps[missing])} between slices ${missing + 1} and ${missing + 2}, where the others are ${inMm(usual)} apart. Export the whole series again.`,
  )
}
