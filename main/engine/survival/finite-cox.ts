import { weakPrecision } from '../learning/weak-prior'
import { type CoxFit, type CoxOptions, fitCox } from './cox'
import type { Survival } from './survival'

/** With fewer events in a level, the plain estimate of its hazard ratio is biased away from 1. */
export const fewEvents = 5

/** Whether a column has two values, and few events at one of them. */
function isSparse(values: Float64Array, { events }: Survival): boolean {
  const sides = [...new Set(values)]
  return (
    sides.length === 2 &&
    sides.some((side) => values.filter((value, row) => value === side && events[row]).length < fewEvents)
  )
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
