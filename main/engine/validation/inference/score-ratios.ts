import { type Column, type Outcome, takeNumbers } from '../../learning/dataset'
import { moments } from '../../learning/vectors'
import { weakPrecision } from '../../learning/weak-prior'
import { indices, mean } from '../../statistics/descriptive'
import { normalTwoSided, z95 } from '../../statistics/normal'
import { fitLogistic } from '../../statistics/logistic-regression'
import { fitFiniteCox } from '../../survival/finite-cox'
import { takeSurvival } from '../../survival/survival'
import { leastSpread } from '../fitting/feature-scores'
import { scoredClasses } from '../scoring/discrimination'
import { countPatients, patientWeights, type Samples } from '../splitting/samples'
import { completeTerms, mostTerms } from './regression-terms'
import type { Ratio, ScoreRatio } from '../result-parts'

/** The variables to adjust for, by sample. `others` are the volume and the site. */
export interface Adjustment {
  readonly covariates: readonly Column[]
  readonly others: readonly Column[]
}

/** Regresses the outcome of some samples on columns. The first one's variance is multiplied by `inflation`. */
type Regression = (columns: readonly Float64Array[], inflation?: number) => (Ratio | null)[]

function fitOf(
  outcome: Outcome,
  label: number,
  cases: readonly number[],
  columns: readonly Float64Array[],
  weights: Float64Array,
): { coefficients: Float64Array; standardErrors: Float64Array; isShrunk: readonly boolean[] } {
  if (outcome.kind === 'survival')
    return fitFiniteCox(columns, takeSurvival(outcome, cases), { weights })
  const positive = cases.map((sample) => Number(outcome.labels[sample] === label))
  const centred = columns.map((values) => {
    const centre = mean(values)
    return values.map((value) => value - centre)
  })
  const plain = fitLogistic(centred, positive, { weights })
  const ridge = columns.map(weakPrecision)
  // With nearly separated outcomes, an estimate is finite but its variance exceeds the prior's.
  // Shrink it then too.
  const isVague = (error: number, j: number): boolean =>
    Number.isFinite(error) && error ** 2 * ridge[j] > 1
  const isShrunk = !plain.converged || plain.standardErrors.some(isVague)
  const fit = isShrunk ? fitLogistic(centred, positive, { weights, ridge }) : plain
  return { ...fit, isShrunk: columns.map(() => isShrunk) }
}

/** A patient's samples share a weight of 1, so that each patient counts once. */
function regressionOn(
  { outcome, patients }: Samples,
  label: number,
  cases: readonly number[],
): Regression {
  const weights = patientWeights(cases.map((sample) => patients[sample]))
  return (columns, inflation = 1) => {
    const { coefficients, standardErrors, isShrunk } = fitOf(
      outcome,
      label,
      cases,
      columns,
      weights,
    )
    return columns.map((_, j) => {
      const error = standardErrors[j] * Math.sqrt(j === 0 ? inflation : 1)
      const [value, low, high] = [0, -z95, z95].map((z) => Math.exp(coefficients[j] + z * error))
      const p = normalTwoSided(coefficients[j] / error)
      return Number.isFinite(high) ? { value, low, high, p, isShrunk: isShrunk[j] } : null
    })
  }
}

function ratioOf(
  samples: Samples,
  label: number,
  scores: Float64Array,
  { covariates, others }: Adjustment,
  inflation: number,
): ScoreRatio | undefined {
  const { outcome } = samples
  const scored = [...indices(scores.length)].filter((sample) => Number.isFinite(scores[sample]))
  const { mean: centre, sd } = moments(takeNumbers(scores, scored))
  const scoreOf = (cases: readonly number[]): Float64Array =>
    takeNumbers(scores, cases).map((score) => (score - centre) / sd)
  const isEvent = (sample: number): boolean =>
    outcome.kind === 'survival' ? outcome.events[sample] === 1 : outcome.labels[sample] === label
  const hasContrast = (cases: readonly number[]): boolean =>
    cases.some(isEvent) && (outcome.kind === 'survival' || !cases.every(isEvent))
  const { cases, terms, byColumn } = completeTerms(covariates, scored)
  if (!(sd > leastSpread) || !hasContrast(cases)) return undefined

  const regress = regressionOn(samples, label, cases)
  const isAdjusted = terms.length > 0 && terms.length <= mostTerms
  const joint = isAdjusted
    ? regress([scoreOf(cases), ...terms.map((own) => own.values)], inflation)
    : []
  const alone = isAdjusted
    ? byColumn.flatMap((own) => regress(own.map(({ values }) => values)))
    : []

  const full = completeTerms([...covariates, ...others], scored)
  const isFuller =
    full.terms.length > terms.length && full.terms.length <= mostTerms && hasContrast(full.cases)
  const [fullRatio] = isFuller
    ? regressionOn(
        samples,
        label,
        full.cases,
      )([scoreOf(full.cases), ...full.terms.map((own) => own.values)], inflation)
    : [null]
  const included = new Set(cases)
  return {
    class: outcome.kind === 'classes' ? outcome.classes[label] : null,
    patients: countPatients(samples, (sample) => included.has(sample)),
    events: countPatients(samples, (sample) => included.has(sample) && isEvent(sample)),
    unadjusted: regress([scoreOf(cases)], inflation)[0],
    adjusted: joint.at(0) ?? null,
    covariates: alone.map((unadjusted, j) => ({
      name: terms[j].name,
      unadjusted,
      adjusted: joint[j + 1],
    })),
    fullyAdjusted: fullRatio && { variables: others.map(({ name }) => name), ratio: fullRatio },
  }
}

/** `scores` are by scored class, then by sample, with NaN for none. A score that does not vary has no ratio. */
export function scoreRatios(
  samples: Samples,
  scores: readonly Float64Array[],
  adjustment: Adjustment,
  inflation = 1,
): ScoreRatio[] {
  const labels = samples.outcome.kind === 'classes' ? scoredClasses(samples.outcome) : [0]
  return labels.flatMap(
    (label, k) => ratioOf(samples, label, scores[k], adjustment, inflation) ?? [],
  )
}
