import { type Column, takeNumbers } from '../../learning/dataset'
import { mean } from '../../statistics/descriptive'
import type { FoldResult } from '../fitting/run-fold'
import { inflationOfMeanPredictions } from '../inference/inflation'
import { scoreRatios } from '../inference/score-ratios'
import type { Plan } from '../plan'
import { clinicalVariables, knownVariables } from '../reference/variables'
import { meanBySample } from '../splitting/samples'
import type { HeldOutRatios } from '../result-parts'

/**
 * The ratios of each sample's feature score, averaged over the folds that held it out. `folds` must
 * not be those of leave-one-out. A weak model then turns against each patient that it leaves out,
 * and noise too often gets a significant ratio under 1.
 */
export function heldOutRatios(plan: Plan, folds: readonly FoldResult[]): HeldOutRatios[] {
  if (folds.length === 0) return []
  const { data, samples } = plan
  const firstRows = samples.rows.map(([row]) => row)
  const known = knownVariables(data).map((column): Column => ({
    ...column,
    values: takeNumbers(column.values, firstRows),
  }))
  const clinicalCount = clinicalVariables(data).length
  const adjustment = {
    covariates: known.slice(0, clinicalCount),
    others: known.slice(clinicalCount),
  }
  const varianceInflation = inflationOfMeanPredictions(folds)
  return (['model', 'signature'] as const).map((of) => {
    const byFold = folds.map(({ featureScores }) => featureScores?.[of] ?? [])
    const scores = byFold[0].map((_, k) => {
      const blocks = folds.flatMap((fold, n) => {
        const own = byFold[n][k]
        return own ? { samples: fold.samples, predictions: own.map((score) => [score]) } : []
      })
      const means = meanBySample(blocks, firstRows.length, (score) => score)
      return Float64Array.from(means, (own) => own?.[0] ?? NaN)
    })
    return {
      of,
      foldsWithFeatures: mean(byFold.map((own) => Number(own.some(Boolean)))),
      varianceInflation,
      ratios: scoreRatios(samples, scores, adjustment, varianceInflation),
    }
  })
}
