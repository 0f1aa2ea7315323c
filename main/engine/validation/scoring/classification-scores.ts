import type { ClassOutcome } from '../../learning/dataset'
import { argMax, mean, sum } from '../../statistics/descriptive'
import { aucInterval, type Interval, proportionInterval } from '../../statistics/intervals'
import { calibrationOf, decisionCurveOf } from './calibration'
import { aucOf, membersOf, scoredClasses } from './discrimination'
import { defined, type Draws, estimateOf, type Resampling } from '../inference/resampling'
import { blocksToDraw, placementsOf, rocCurve } from './roc'
import { type Block, meanBySample } from '../splitting/samples'
import type { ClassificationScores, ClassScores } from './scores'

/**
 * The score interval of an AUC, or that of a proportion of `pairs` where small folds leave so few
 * that it is wider. A model that tells no samples apart has exactly a half.
 */
export function aucFloor(
  { value, draws }: Draws,
  positives: number,
  negatives: number,
  pairs = positives * negatives,
): Interval | undefined {
  const constant = value === 0.5 && draws.every((draw) => draw === 0.5 || Number.isNaN(draw))
  if (constant) return undefined
  const byPatients = aucInterval(value, positives, negatives)
  if (pairs >= positives * negatives) return byPatients
  const { low, high } = proportionInterval(value, pairs)
  return { low: Math.min(low, byPatients.low), high: Math.max(high, byPatients.high) }
}

/** The interval of a mean of estimates, taking their errors as independent. */
function ofMean(value: number, parts: readonly (Interval & { value: number })[]): Interval {
  const margin = (side: keyof Interval): number =>
    Math.hypot(...parts.map((part) => part[side] - part.value)) / parts.length
  return { low: Math.max(0, value - margin('low')), high: Math.min(1, value + margin('high')) }
}

export function classificationScores(
  outcome: ClassOutcome,
  blocks: readonly Block[],
  resampling: Resampling,
  discrimination: Draws,
): ClassificationScores {
  const { classes, labels } = outcome
  const bySample = (measure: Parameters<typeof meanBySample>[2]): ((k: number) => Float64Array) => {
    const means = meanBySample(blocks, labels.length, measure)
    return (k) => Float64Array.from(means, (own) => own?.[k] ?? 0)
  }
  const drawn = blocksToDraw(blocks, labels)
  const tested = bySample(() => [1])(0)
  const probabilityOf = bySample((prediction) => prediction)
  const calledAs = bySample((prediction) => classes.map((_, k) => Number(k === argMax(prediction))))
  const squaredErrors = bySample((prediction, sample) => [
    sum(prediction.map((p, k) => (p - Number(k === labels[sample])) ** 2)) /
      (classes.length === 2 ? 2 : 1),
  ])(0)

  const perClass = classes.map((name, label) => {
    const positive = membersOf(outcome, label)
    const called = calledAs(label)
    const positives = tested.map((one, i) => one * positive[i])
    const negatives = tested.map((one, i) => one - positives[i])
    const hits = called.map((share, i) => share * positive[i])
    const rejections = negatives.map((one, i) => one * (1 - called[i]))
    const patients = resampling.patientsBehind(positives)
    const auc = resampling.draw(aucOf(blocks, label, positive))
    const pairs = sum(
      blocks.map(({ samples }) => {
        const own = sum(samples.map((sample) => positive[sample]))
        return own * (samples.length - own)
      }),
    )
    const floor = aucFloor(auc, patients, resampling.patientsBehind(negatives), pairs)
    const forecast = { probabilities: probabilityOf(label), positive, weights: tested }
    const scores: ClassScores = {
      name,
      auc: defined(estimateOf(auc, floor)),
      accuracy: defined(
        resampling.proportion(
          hits.map((hit, i) => hit + rejections[i]),
          tested,
        ),
      ),
      sensitivity: defined(resampling.proportion(hits, positives)),
      specificity: defined(resampling.proportion(rejections, negatives)),
      precision: defined(resampling.proportion(hits, called)),
      f: defined(
        resampling.proportion(
          hits,
          called.map((share, i) => (share + positives[i]) / 2),
        ),
      ),
      roc: rocCurve(placementsOf(drawn, label, positive)),
      calibration: calibrationOf(forecast, resampling),
      decisionCurve: decisionCurveOf(forecast, resampling),
    }
    const aucFloorOf = { value: auc.value, low: auc.value, high: auc.value, ...floor }
    return { scores, called, hits, patients, aucFloorOf, recall: resampling.ratio(hits, positives) }
  })

  const present = perClass.filter(({ patients }) => patients > 0)
  const balanced = {
    value: mean(present.map(({ recall }) => recall.value)),
    draws: discrimination.draws.map((_, b) => mean(present.map(({ recall }) => recall.draws[b]))),
  }
  const recalls = present.map(({ recall: { value }, patients }) => ({
    value,
    ...proportionInterval(value, patients),
  }))
  const aucs = scoredClasses(outcome)
    .map((label) => perClass[label].aucFloorOf)
    .filter(({ value }) => Number.isFinite(value))
  return {
    kind: 'classes',
    discrimination: estimateOf(discrimination, ofMean(discrimination.value, aucs)),
    accuracy: resampling.proportion(
      tested.map((_, i) => perClass[labels[i]].hits[i]),
      tested,
    ),
    balancedAccuracy: estimateOf(balanced, ofMean(balanced.value, recalls)),
    brier: estimateOf(resampling.ratio(squaredErrors, tested)),
    confusion: classes.map((_, truth) =>
      perClass.map(({ called }) => sum(called.filter((_, i) => labels[i] === truth))),
    ),
    classes: perClass.map(({ scores }) => scores),
  }
}
