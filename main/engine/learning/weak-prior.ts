import { moments } from './vectors'

/**
 * The prior SD of a log odds ratio or log hazard ratio. 95% of the prior is between 1/134 and 134.
 */
const PRIOR_SD = 2.5
/** A level's indicator has two values, and a third for the patients whose level is too rare to learn. */
const MAX_CODES = 3

/**
 * The minimum and maximum of a column that has at most `MAX_CODES` distinct values, otherwise
 * undefined.
 */
export function codeRange(values: Float64Array): [low: number, high: number] | undefined {
  const codes = new Set<number>()
  for (const value of values) if (codes.add(value).size > MAX_CODES) return undefined
  return [Math.min(...codes), Math.max(...codes)]
}

/**
 * The precision of a weak normal prior on a covariate's coefficient, in the column's own units. It is
 * on the whole step of a level's indicator, and otherwise on one standard deviation. A rare level, or
 * one that separates the outcomes, then has a finite and shrunken estimate, and a well-measured effect
 * hardly moves (Greenland and Mansournia, 2015).
 */
export function weakPrecision(values: Float64Array): number {
  const range = codeRange(values)
  return ((range ? range[1] - range[0] : moments(values).sd) / PRIOR_SD) ** 2
}
