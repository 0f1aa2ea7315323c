import type { ClassOutcome } from '../../learning/dataset'
import { sum } from '../../statistics/descriptive'
import { z95 } from '../../statistics/normal'
import { statusOn } from '../../survival/censoring-weights'
import { type Survival, takeSurvival } from '../../survival/survival'
import { defined, type Resampling } from '../inference/resampling'
import { type Block, countPatients, meanBySample } from '../splitting/samples'
import { calibrationSlope, type Forecast } from './calibration'
import { membersOf, scoredClasses } from './discrimination'
import { predictedClass } from './predicted-class'
import type { ForecastScores } from './scores'
import { middleHorizon } from './survival-scores'

/**
 * With fewer patients than this with or without the outcome, intervals are too wide to be useful,
 * and no slope is fitted.
 */
export const fewestToJudge = 10

/** All lists are by sample, and averaged over the repeats. */
interface Decisions extends Forecast {
  /** The share of repeats in which the sample was called positive. */
  readonly called: Float64Array
  readonly squaredErrors: Float64Array
}

function scoresOf(
  decisions: Decisions,
  resampling: Resampling,
): Omit<ForecastScores, 'class' | 'day'> {
  const { probabilities, positive, weights, called, squaredErrors } = decisions
  const weighted = (of: (sample: number) => number): Float64Array =>
    weights.map((w, i) => w * of(i))
  const [positives, negatives] = [1, 0].map((side) => weighted((i) => Number(positive[i] === side)))
  const hits = weighted((i) => positive[i] * called[i])
  const rejections = weighted((i) => (1 - positive[i]) * (1 - called[i]))
  const [cases, controls] = [positives, negatives].map((own) =>
    countPatients(resampling.samples, (i) => own[i] > 0),
  )
  const observed = sum(positives) / sum(weights)
  const isTooSmall = Math.min(cases, controls) < fewestToJudge
  const fit = isTooSmall ? null : calibrationSlope(decisions)
  // The weights count samples, and the standard error should count patients.
  const widening = Math.sqrt(
    (resampling.inflation * sum(weights)) / resampling.effectivePatients(weights),
  )
  const margin = z95 * widening * (fit?.standardError ?? 0)
  return {
    cases,
    controls,
    isTooSmall,
    sensitivity: defined(resampling.proportion(hits, positives)),
    specificity: defined(resampling.proportion(rejections, negatives)),
    positivePredictiveValue: defined(
      resampling.proportion(
        hits,
        weighted((i) => called[i]),
      ),
    ),
    negativePredictiveValue: defined(
      resampling.proportion(
        rejections,
        weighted((i) => 1 - called[i]),
      ),
    ),
    observed: {
      value: observed,
      ...resampling.shareInterval(observed, resampling.effectivePatients(weights)),
    },
    predicted: sum(weighted((i) => probabilities[i])) / sum(weights),
    slope: fit && { value: fit.slope, low: fit.slope - margin, high: fit.slope + margin },
    brier: resampling.squaredError(
      weighted((i) => squaredErrors[i]),
      weights,
    ),
  }
}

/** `forecast` gives one prediction's probability of the outcome, and whether it calls the sample positive. */
function averaged(
  blocks: readonly Block[],
  positive: Uint8Array,
  forecast: (prediction: readonly number[], threshold?: number) => [number, boolean],
): Decisions {
  const means = meanBySample(blocks, positive.length, (prediction, sample, threshold) => {
    const [probability, isCalled] = forecast(prediction, threshold)
    return [probability, Number(isCalled), (probability - positive[sample]) ** 2, 1]
  })
  const [probabilities, called, squaredErrors, weights] = [0, 1, 2, 3].map((n) =>
    Float64Array.from(means, (own) => own?.[n] ?? 0),
  )
  return { probabilities, called, squaredErrors, weights, positive }
}

function ofClass(outcome: ClassOutcome, label: number, blocks: readonly Block[]): Decisions {
  return averaged(blocks, membersOf(outcome, label), (prediction, threshold) => [
    prediction[label],
    predictedClass(prediction, threshold) === label,
  ])
}

/**
 * Estimates the censoring from these samples alone. Undefined if their follow-up ended before the
 * day without all having had the event.
 */
function ofHorizon(
  survival: Survival,
  day: number,
  horizon: number,
  blocks: readonly Block[],
): Decisions | undefined {
  const members = [...new Set(blocks.flatMap(({ samples }) => samples))]
  const status = statusOn(takeSurvival(survival, members), day)
  // The weights add up to the number of samples, unless the longest follow-up was censored before
  // the day.
  if (sum(status.weights) < members.length - 1e-6) return undefined
  const positive = new Uint8Array(survival.days.length)
  const weights = new Float64Array(survival.days.length)
  members.forEach((sample, n) => {
    positive[sample] = status.positive[n]
    weights[sample] = status.weights[n]
  })
  return { ...averaged(blocks, positive, (own) => [1 - own[1 + horizon], own[0] > 0.5]), weights }
}

/** For the positive class, for each of several classes, or for an event by the middle horizon. */
export function forecastScores(
  blocks: readonly Block[],
  resampling: Resampling,
  horizonsDays: readonly number[],
): ForecastScores[] {
  const { outcome } = resampling.samples
  if (outcome.kind === 'classes')
    return scoredClasses(outcome).map((label) => ({
      class: outcome.classes[label],
      day: null,
      ...scoresOf(ofClass(outcome, label, blocks), resampling),
    }))
  if (horizonsDays.length === 0) return []
  const horizon = middleHorizon(horizonsDays)
  const day = horizonsDays[horizon]
  const decisions = ofHorizon(outcome, day, horizon, blocks)
  return decisions ? [{ class: null, day, ...scoresOf(decisions, resampling) }] : []
}
