import { vectors } from '../../learning/vectors'
import { type Numbers, quantileOfSorted, sum } from '../../statistics/descriptive'
import { z95 } from '../../statistics/distributions'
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

export function defined(estimate: Estimate): Estimate | null {
  return Number.isFinite(estimate.value) ? estimate : null
}

/**
 * How far below a Brier score its score interval reaches. As in Wilson's interval, the variance is
 * that at the limit: a calibrated model that scores B has squared errors of variance 4 B (B₀ − B),
 * where B₀ is the uninformed score. A model that happened to learn nothing shows none of it.
 */
function brierMargin(value: number, uninformed: number, count: number): number {
  const [score, k] = [Math.min(value, uninformed), (4 * z95 ** 2) / count]
  const half = score + (k * uninformed) / 2
  return score - (half - Math.sqrt(half ** 2 - (1 + k) * score ** 2)) / (1 + k)
}

/**
 * Bootstrap samples of patients. Every statistic is computed on the same ones, which pairs the
 * comparisons. The variance behind every interval is multiplied by `inflation`.
 */
export class Resampling {
  /** How many times each patient was drawn. A patient may have thousands of samples. */
  private readonly counts: Uint8Array[]
  /** By sample: its patient's place, in the order of the patients' first samples. */
  private readonly owners: Int32Array
  private readonly patientCount: number

  constructor(
    readonly samples: Samples,
    resamples: number,
    random: Random,
    readonly inflation = 1,
  ) {
    // They are not drawn within each outcome: a Brier score varies most with the number of events.
    const patients = strataOf(samples).flat()
    this.patientCount = patients.length
    const owners = (this.owners = new Int32Array(samples.patients.length))
    patients
      .toSorted(([a], [b]) => a - b)
      .forEach((own, place) => own.forEach((sample) => (owners[sample] = place)))
    const places = Int32Array.from(patients, ([sample]) => owners[sample])
    this.counts = Array.from({ length: resamples }, () => {
      const counts = new Uint8Array(places.length)
      for (let draw = 0; draw < places.length; draw++)
        counts[places[random.integer(places.length)]]++
      return counts
    })
  }

  /** The percentile interval, inflated, and widened to hold `atLeast`. No score is under `least` or over 1. */
  estimate({ value, draws }: Draws, atLeast?: Interval, least = 0): Estimate {
    const sorted = draws.filter(Number.isFinite).sort()
    const bound = (p: number): number =>
      sorted.length > 0
        ? value + Math.sqrt(this.inflation) * (quantileOfSorted(sorted, p) - value)
        : value
    return {
      value,
      low: Math.min(value, Math.max(bound(0.025), least), atLeast?.low ?? value),
      high: Math.max(value, Math.min(bound(0.975), 1), atLeast?.high ?? value),
    }
  }

  /** Wilson's interval of a share of so many independent cases, inflated. */
  shareInterval(share: number, count: number): Interval {
    return proportionInterval(share, count / this.inflation)
  }

  /** With `base`, a sample weighs that much each time it is drawn. */
  draw(statistic: Statistic, base?: Float64Array): Draws {
    const { owners } = this
    const weights = new Float64Array(owners.length)
    const draws = new Float64Array(this.counts.length)
    for (let resample = 0; resample < draws.length; resample++) {
      const counts = this.counts[resample]
      for (let i = 0; i < weights.length; i++) weights[i] = counts[owners[i]]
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
    const byPatient = vectors(this.patientCount, numerators.length + 1)
    for (const [k, values] of [...numerators, denominators].entries())
      for (let i = 0; i < values.length; i++) byPatient[this.owners[i]][k] += values[i]
    addProducts(totals, this.counts, byPatient)
    return numerators.map((own, k) => ({
      value: sum(own) / sum(denominators),
      draws: Float64Array.from(totals, (total) => total[k] / total[numerators.length]),
    }))
  }

  /** Resampling gives three right out of three no width at all, so Wilson's interval is the floor. */
  proportion(numerators: Float64Array, denominators: Float64Array): Estimate {
    const drawn = this.ratio(numerators, denominators)
    return this.estimate(drawn, this.shareInterval(drawn.value, this.patientsBehind(denominators)))
  }

  /**
   * A mean squared error. Predictions that hardly vary leave resampling nothing to move, although
   * other patients would give another fit. So the floor is the variance that fitting one number adds.
   * With two classes, `uninformed` is the score of always predicting the prevalence.
   */
  squaredError(errors: Float64Array, weights: Float64Array, uninformed?: number): Estimate {
    const drawn = this.ratio(errors, weights)
    const count = this.patientsBehind(weights)
    const margin = (z95 * Math.sqrt(2 * this.inflation) * drawn.value) / count
    const below =
      uninformed === undefined ? 0 : brierMargin(drawn.value, uninformed, count / this.inflation)
    return this.estimate(drawn, {
      low: Math.max(drawn.value - Math.max(margin, below), 0),
      high: Math.min(drawn.value + margin, 1),
    })
  }

  /** How many independent cases some weights on the samples amount to, at most. */
  patientsBehind(weights: Numbers): number {
    return Math.min(
      sum(weights),
      countPatients(this.samples, (i) => weights[i] > 0),
    )
  }
}
