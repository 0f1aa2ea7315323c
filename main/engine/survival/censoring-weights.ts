import { exitsOf, type Survival } from './survival'

/** Survival to a day as a yes-or-no outcome. */
export interface Status {
  /** 1 for an event on or before the day. */
  readonly positive: Uint8Array
  /** The inverse probability of not being censored; 0 for a case whose status is unknown. */
  readonly weights: Float64Array
}

/**
 * Inverse probability of censoring weights. With them, the weighted event rate equals the
 * Kaplan-Meier estimate.
 */
export function statusOn(survival: Survival, horizon: number): Status {
  const count = survival.days.length
  const positive = new Uint8Array(count)
  const weights = new Float64Array(count)
  let remaining = count
  let uncensored = 1
  for (const { day, events, censored } of exitsOf(survival)) {
    if (day > horizon) {
      for (const i of [...events, ...censored]) weights[i] = 1 / uncensored
      continue
    }
    for (const i of events) {
      positive[i] = 1
      weights[i] = 1 / uncensored
    }
    remaining -= events.length
    if (censored.length > 0) uncensored *= 1 - censored.length / remaining
    remaining -= censored.length
  }
  return { positive, weights }
}
