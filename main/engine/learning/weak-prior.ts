import { moments } from './vectors'

/** Of a log odds ratio or log hazard ratio: 95% of the prior is between 1/134 and 134. */
const PRIOR_SD = 2.5

/**
 * The precision of a weak normal prior on a covariate's coefficient, in the column's own units. It is
 * on the difference between the values of a column that has only two, such as a level's indicator, and
 * otherwise on one standard deviation. A rare level, or one that separates the outcomes, then has a
 * finite and shrunken estimate, and a well-measured effect hardly moves (Gelman et al., 2008).
 */
export function weakPrecision(values: Float64Array): number {
  const first = values[0]
  const second = values.find((value) => value !== first) ?? first
  const hasTwoValues = values.every((value) => value === first || value === second)
  return ((hasTwoValues ? second - first : moments(values).sd) / PRIOR_SD) ** 2
}
