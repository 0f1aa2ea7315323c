import { transpose, vectors } from '../../learning/vectors'
import { type Numbers, quantileOfSorted, sum } from '../../statistics/descriptive'
import { type Interval, proportionInterval } from '../../statistics/intervals'
import { addProducts } from '../../statistics/products'
import type { Random } from '../../statistics/random'
import type { Statistic } from '../scoring/discrimination'
import { strataOf } from '../splitting/folds'
import { countPatients, type Samples } from '../splitting/samples'
import type { Estimate } from '../scoring/scores'

/** A statistic, and its value in each resample. */
export interface Draws {
  readonly value: number
  readonly draws: Float64Array
}

/** The percentile interval, widened to hold `atLeast`. */
export function estimateOf({ value, draws }: Draws, atLeast?: Interval): Estimate {
  const sorted = draws.filter(Number.isFinite).sort()
  const bound = (p: number): number => (sorted.length > 0 ? quantileOfSorted(sorted, p) : value)
  return {
    value,
    low: Math.min(value, bound(0.025), atLeast?.low ?? value),
    high: Math.max(value, bound(0.975), atLeast?.high ?? value),
  }
}

export function defined(estimate: Estimate): Estimate | null {
  return Number.isFinite(estimate.value) ? estimate : null
}

/**
 * Bootstrap samples of patients, drawn within each outcome so that a small class is never absent.
 * Every statistic is computed on the same ones, which pairs the comparisons.
 */
export class Resampling {
  /** How many times each sample was drawn. */
  private readonly counts: Uint8Array[]

  constructor(
    readonly samples: Samples,
    resamples: number,
    random: Random,
  ) {
    const strata = strataOf(samples)
    this.counts = Array.from({ length: resamples }, () => {
      const counts = new Uint8Array(samples.patients.length)
      for (const stratum of strata) {
        for (let draw = 0; draw < stratum.length; draw++) {
          for (const sample of stratum[random.integer(stratum.length)]) counts[sample]++
        }
      }
      return counts
    })
  }

  /** With `base`, a sample weighs that much each time it is drawn. */
  draw(statistic: Statistic, base?: Float64Array): Draws {
    const weights = new Float64Array(this.samples.patients.length)
    const draws = new Float64Array(this.counts.length)
    for (let resample = 0; resample < draws.length; resample++) {
      weights.set(this.counts[resample])
      if (base) for (let i = 0; i < weights.length; i++) weights[i] *= base[i]
      draws[resample] = statistic(weights)
    }
    return { value: statistic(base), draws }
  }

  /** Σ numerators / Σ denominators, each by sample. */
  ratio(numerators: Float64Array, denominators: Float64Array): Draws {
    return this.ratios([numerators], denominators)[0]
  }

  /** Several ratios over one denominator take little longer than one. */
  ratios(numerators: readonly Float64Array[], denominators: Float64Array): Draws[] {
    const totals = vectors(this.counts.length, numerators.length + 1)
    addProducts(totals, this.counts, transpose([...numerators, denominators], denominators.length))
    return numerators.map((own, k) => ({
      value: sum(own) / sum(denominators),
      draws: Float64Array.from(totals, (total) => total[k] / total[numerators.length]),
    }))
  }

  /** Resampling gives three right out of three no width at all, so Wilson's interval is the floor. */
  proportion(numerators: Float64Array, denominators: Float64Array): Estimate {
    const drawn = this.ratio(numerators, denominators)
    return estimateOf(drawn, proportionInterval(drawn.value, this.patientsBehind(denominators)))
  }

  /** How many independent cases some weights on the samples amount to, at most. */
  patientsBehind(weights: Numbers): number {
    return Math.min(
      sum(weights),
      countPatients(this.samples, (i) => weights[i] > 0),
    )
  }
}
