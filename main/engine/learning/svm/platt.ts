import { minimise } from '../minimise'

/**
 * The minimum slope. An SVM that is no better than chance keeps its direction, but gives almost
 * constant probabilities.
 */
const MIN_SLOPE = 1e-3

export interface Decision {
  readonly value: number
  /** The row's weight, negated for the first class. */
  readonly weight: number
}

/** Platt's (1999) log odds = slope × decision value + intercept, fitted to softened labels. */
export function fitPlatt(decisions: readonly Decision[]): { slope: number; intercept: number } {
  let [positives, negatives] = [0, 0]
  for (const { weight } of decisions)
    if (weight > 0) positives += weight
    else negatives -= weight
  const prior = Math.log((positives + 1) / (negatives + 1))
  function objective([slope, intercept]: Float64Array, gradient: Float64Array): number {
    let loss = 0
    gradient.fill(0)
    for (const { value, weight } of decisions) {
      const target = weight > 0 ? (positives + 1) / (positives + 2) : 1 / (negatives + 2)
      const share = Math.abs(weight) / (positives + negatives)
      const logOdds = slope * value + intercept
      loss +=
        share * (Math.log1p(Math.exp(-Math.abs(logOdds))) + Math.max(logOdds, 0) - target * logOdds)
      const error = share * (1 / (1 + Math.exp(-logOdds)) - target)
      gradient[0] += error * value
      gradient[1] += error
    }
    return loss
  }
  const [slope, intercept] = minimise(objective, Float64Array.of(1, 0), 100, 1e-8)
  return slope > MIN_SLOPE ? { slope, intercept } : { slope: MIN_SLOPE, intercept: prior }
}
