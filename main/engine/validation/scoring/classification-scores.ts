import type { ClassOutcome } from '../../learning/dataset'
import { mean, sum } from '../../statistics/descriptive'
import { calibrationOf, decisionCurveOf } from './calibration'
import { membersOf } from './discrimination'
import { predictedClass } from './predicted-class'
import { intervalOfMean, type Ranked } from './ranking'
import { defined, meanDraws, type Resampling } from '../inference/resampling'
import { blocksToDraw, placementsOf, rocCurve } from './roc'
import { type Block, meanBySample } from '../splitting/samples'
import type { ClassificationScores, ClassScores } from './scores'

export function classificationScores(
  outcome: ClassOutcome,
  blocks: readonly Block[],
  resampling: Resampling,
  discrimination: Ranked,
): ClassificationScores {
  const { classes, labels } = outcome
  const bySample = (measure: Parameters<typeof meanBySample>[2]): ((k: number) => Float64Array) => {
    const means = meanBySample(blocks, labels.length, measure)
    return (k) => Float64Array.from(means, (own) => own?.[k] ?? 0)
  }
  const drawn = blocksToDraw(blocks, labels)
  const tested = bySample(() => [1])(0)
  const probabilityOf = bySample((prediction) => prediction)
  const calledAs = bySample((prediction, _, threshold) =>
    classes.map((_, k) => Number(k === predictedClass(prediction, threshold))),
  )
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
    const patients = resampling.effectivePatients(positives)
    const forecast = { probabilities: probabilityOf(label), positive, weights: tested }
    const scores: ClassScores = {
      name,
      // Two classes have one AUC.
      auc: discrimination.byClass
        ? defined(discrimination.byClass[label])
        : discrimination.estimate,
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
    return { scores, called, hits, patients, recall: resampling.ratio(hits, positives) }
  })

  const prevalence = sum(tested.filter((_, i) => labels[i] === 1)) / sum(tested)
  const present = perClass.filter(({ patients }) => patients > 0)
  const balanced = {
    value: mean(present.map(({ recall }) => recall.value)),
    draws: meanDraws(present.map(({ recall }) => recall)),
  }
  const recalls = present.map(({ recall: { value }, patients }) => ({
    value,
    ...resampling.shareInterval(value, patients),
  }))
  return {
    kind: 'classes',
    discrimination: discrimination.estimate,
    accuracy: resampling.proportion(
      tested.map((_, i) => perClass[labels[i]].hits[i]),
      tested,
    ),
    balancedAccuracy: resampling.estimate(balanced, intervalOfMean(recalls)),
    brier: resampling.squaredError(
      squaredErrors,
      tested,
      classes.length === 2 ? prevalence * (1 - prevalence) : undefined,
    ),
    confusion: classes.map((_, truth) =>
      perClass.map(({ called }) => sum(called.filter((_, i) => labels[i] === truth))),
    ),
    classes: perClass.map(({ scores }) => scores),
  }
}
