import { codeRange, weakPrecision } from '../learning/weak-prior'
import { type CoxFit, type CoxOptions, fitCox } from './cox'
import type { Survival } from './survival'

/** With fewer events in a level, the plain estimate of its hazard ratio is biased away from 1. */
export const fewEvents = 5

/**
 * Whether a column is the indicator of a level, with few events inside that level or outside it.
 */
function isSparse(values: Float64Array, { events }: Survival): boolean {
  const eventsBeside = (side: number): number =>
    values.filter((value, row) => value !== side && events[row]).length
  return codeRange(values)?.some((side) => eventsBeside(side) < fewEvents) ?? false
}

/**
 * Cox's regression as R gives it, except where that is unreliable. A level with few events gets the
 * weak prior, and if some estimate is still infinite, every column does.
 */
export function fitFiniteCox(
  columns: readonly Float64Array[],
  survival: Survival,
  options: Omit<CoxOptions, 'ridge'> = {},
): CoxFit & { readonly isShrunk: readonly boolean[] } {
  const fitWith = (isShrunk: boolean[]): ReturnType<typeof fitFiniteCox> => {
    const ridge = columns.map((values, j) => (isShrunk[j] ? weakPrecision(values) : 0))
    return { ...fitCox(columns, survival, { ...options, ridge }), isShrunk }
  }
  const fit = fitWith(columns.map((values) => isSparse(values, survival)))
  return fit.converged ? fit : fitWith(columns.map(() => true))
}
