import { knownRows, takeNumbers } from '../../learning/dataset'
import { addScaled, shifted, vectors } from '../../learning/vectors'
import { type Numbers, sum } from '../../statistics/descriptive'
import { z95 } from '../../statistics/normal'
import { type Interval, proportionInterval } from '../../statistics/intervals'
import { BATCH } from '../../statistics/pairs'
import { addProducts } from '../../statistics/products'
import type { Random } from '../../statistics/random'
import { selectQuantiles } from '../../statistics/selection'
import type { Statistic } from '../scoring/discrimination'
import { strataOf } from '../splitting/folds'
import { countPatients, type Samples } from '../splitting/samples'
import type { Estimate } from '../scoring/scores'

/** A statistic, and its value in each resample. */
export interface Draws {
  readonly value: number
  readonly draws: Float64Array
}

/** The mean of some statistics in each resample. */
export function meanDraws(parts: readonly Pick<Draws, 'draws'>[]): Float64Array {
  const means = new Float64Array(parts[0].draws.length)
  for (const { draws } of parts) addScaled(means, 1, draws)
  return shifted(means, 0, parts.length, means)
}

export function defined(estimate: Estimate): Estimate | null {
  return Number.isFinite(estimate.value) ? estimate : null
}

/**
 * The lower margin of a Brier score's interval. As in Wilson's interval, it uses the variance at
 * the limit. A calibrated model that scores B has squared errors with a variance of 4 B (B₀ − B),
 * where B₀ is the score with no information. The bootstrap misses that variance if the model
 * happened to learn nothing.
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
  /** How many times each patient was drawn, in the batches of `Weightings`. A patient may have thousands of samples. */
  private readonly counts: Uint8Array[]
  /** The same counts by patient, then by resample. */
  private readonly countsByPatient: Uint8Array[]
  /**
   * For each sample, its patient's index. Patients are numbered in the order of their first
   * samples.
   */
  private readonly owners: Int32Array

  constructor(
    readonly samples: Samples,
    private readonly resamples: number,
    random: Random,
    readonly inflation = 1,
  ) {
    // The bootstrap is not stratified by outcome, because a Brier score varies most with the number
    // of events.
    const patients = strataOf(samples).flat()
    const owners = (this.owners = new Int32Array(samples.patients.length))
    patients
      .toSorted(([a], [b]) => a - b)
      .forEach((own, place) => own.forEach((sample) => (owners[sample] = place)))
    const places = Int32Array.from(patients, ([sample]) => owners[sample])
    this.counts = Array.from(
      { length: Math.ceil(resamples / BATCH) },
      () => new Uint8Array(BATCH * places.length),
    )
    for (let resample = 0; resample < resamples; resample++) {
      const counts = this.counts[Math.floor(resample / BATCH)]
      for (let draw = 0; draw < places.length; draw++)
        counts[BATCH * places[random.integer(places.length)] + (resample % BATCH)]++
    }
    this.countsByPatient = patients.map((_, place) => {
      const own = new Uint8Array(resamples)
      for (let resample = 0; resample < resamples; resample++)
        own[resample] =
          this.counts[Math.floor(resample / BATCH)][BATCH * place + (resample % BATCH)]
      return own
    })
  }

  /**
   * The inflated percentile interval, widened to contain `atLeast`. Its limits stay between `least`
   * and 1.
   */
  estimate({ value, draws }: Draws, atLeast?: Interval, least = 0): Estimate {
    const finite = takeNumbers(draws, knownRows(draws))
    const [lower, upper] =
      finite.length > 0
        ? selectQuantiles(finite, [0.025, 0.975]).map(
            (limit) => value + Math.sqrt(this.inflation) * (limit - value),
          )
        : [value, value]
    return {
      value,
      low: Math.min(value, Math.max(lower, least), atLeast?.low ?? value),
      high: Math.max(value, Math.min(upper, 1), atLeast?.high ?? value),
    }
  }

  /**
   * Wilson's interval of a proportion among `count` independent cases, with its variance inflated.
   */
  shareInterval(share: number, count: number): Interval {
    return proportionInterval(share, count / this.inflation)
  }

  /** Computes a statistic in every resample. `base` gives the samples' own weights. */
  draw(statistic: Statistic, base?: Float64Array): Draws {
    const { counts, owners, resamples } = this
    const once = new Uint8Array(BATCH * this.countsByPatient.length).fill(1)
    const values = statistic.under({ counts: [once, ...counts], owners, base })
    return { value: values[0], draws: values.slice(BATCH, BATCH + resamples) }
  }

  /** Σ numerators / Σ denominators, each by sample. */
  ratio(numerators: Float64Array, denominators: Float64Array): Draws {
    return this.ratios([numerators], denominators)[0]
  }

  /** Several ratios over one denominator take little longer than one. */
  ratios(numerators: readonly Float64Array[], denominators: Float64Array): Draws[] {
    const totals = vectors(numerators.length + 1, this.resamples)
    const byPatient = vectors(numerators.length + 1, this.countsByPatient.length)
    for (const [k, values] of [...numerators, denominators].entries())
      for (let i = 0; i < values.length; i++) byPatient[k][this.owners[i]] += values[i]
    addProducts(totals, byPatient, this.countsByPatient)
    const divisors = totals[numerators.length]
    return numerators.map((own, k) => {
      const draws = totals[k]
      for (let resample = 0; resample < draws.length; resample++)
        draws[resample] /= divisors[resample]
      return { value: sum(own) / sum(denominators), draws }
    })
  }

  /**
   * The bootstrap gives three right answers out of three an interval of no width, so it is widened
   * to at least Wilson's.
   */
  proportion(numerators: Float64Array, denominators: Float64Array): Estimate {
    const drawn = this.ratio(numerators, denominators)
    return this.estimate(
      drawn,
      this.shareInterval(drawn.value, this.effectivePatients(denominators)),
    )
  }

  /**
   * A mean squared error. Nearly constant predictions hardly vary in the bootstrap, although other
   * patients would give another fit. The interval therefore has at least the variance that comes
   * from fitting one parameter. With two classes, `uninformed` is the score of always predicting
   * the prevalence.
   */
  squaredError(errors: Float64Array, weights: Float64Array, uninformed?: number): Estimate {
    const drawn = this.ratio(errors, weights)
    const count = this.effectivePatients(weights)
    const margin = (z95 * Math.sqrt(2 * this.inflation) * drawn.value) / count
    const below =
      uninformed === undefined ? 0 : brierMargin(drawn.value, uninformed, count / this.inflation)
    return this.estimate(drawn, {
      low: Math.max(drawn.value - Math.max(margin, below), 0),
      high: Math.min(drawn.value + margin, 1),
    })
  }

  /** An upper limit on the number of independent cases behind some sample weights. */
  effectivePatients(weights: Numbers): number {
    return Math.min(
      sum(weights),
      countPatients(this.samples, (i) => weights[i] > 0),
    )
  }
}
