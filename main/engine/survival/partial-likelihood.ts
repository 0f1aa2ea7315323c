import type { Numbers } from '../statistics/descriptive'
import type { Exit } from './survival'

export type Ties = 'efron' | 'breslow'

/** What one event day adds to Cox's log partial likelihood and its derivatives. Reused between days. */
export interface Contribution {
  day: number
  logLikelihood: number
  readonly score: Float64Array
  /** Row-major; only the lower triangle is filled. */
  readonly information: Float64Array
}

export interface CoxData {
  /** Centred, so that sums of products keep their digits. */
  readonly columns: readonly Numbers[]
  readonly exits: readonly Exit[]
  readonly ties: Ties
  readonly weights?: Numbers
}

export function linearPredictor(
  columns: readonly Numbers[],
  beta: Numbers,
  rowCount: number,
): Float64Array {
  const eta = new Float64Array(rowCount)
  columns.forEach((column, j) => {
    for (let i = 0; i < rowCount; i++) eta[i] += beta[j] * column[i]
  })
  return eta
}

/** Visits each event day from the last, for the linear predictor `eta`. */
export function eachContribution(
  { columns, exits, ties, weights }: CoxData,
  eta: Numbers,
  visit: (contribution: Contribution) => void,
): void {
  const p = columns.length
  // Sums over a set of cases of r, r·x and r·x·x', one after the other, with r the weighted hazard.
  const atRisk = new Float64Array(1 + p + p * p)
  const failing = new Float64Array(atRisk.length)
  const means = new Float64Array(p)
  const add = (sums: Float64Array, i: number): void => {
    const hazard = (weights ? weights[i] : 1) * Math.exp(eta[i])
    sums[0] += hazard
    for (let j = 0; j < p; j++) {
      const weighted = hazard * columns[j][i]
      sums[1 + j] += weighted
      for (let k = 0; k <= j; k++) sums[1 + p + j * p + k] += weighted * columns[k][i]
    }
  }
  const [score, information] = [new Float64Array(p), new Float64Array(p * p)]
  const contribution: Contribution = { day: 0, logLikelihood: 0, score, information }

  for (let e = exits.length - 1; e >= 0; e--) {
    const { day, events, censored } = exits[e]
    for (const i of censored) add(atRisk, i)
    if (events.length === 0) continue
    failing.fill(0)
    score.fill(0)
    information.fill(0)
    let logLikelihood = 0
    let meanWeight = 0
    for (const i of events) {
      const weight = weights ? weights[i] : 1
      add(failing, i)
      meanWeight += weight / events.length
      logLikelihood += weight * eta[i]
      for (let j = 0; j < p; j++) score[j] += weight * columns[j][i]
    }
    for (let tied = 0; tied < events.length; tied++) {
      // Efron: the tied cases leave the risk set by equal shares, in an order that is not known.
      const share = ties === 'efron' ? 1 - tied / events.length : 1
      const total = atRisk[0] + share * failing[0]
      logLikelihood -= meanWeight * Math.log(total)
      for (let j = 0; j < p; j++) {
        means[j] = (atRisk[1 + j] + share * failing[1 + j]) / total
        score[j] -= meanWeight * means[j]
        for (let k = 0; k <= j; k++) {
          const at = 1 + p + j * p + k
          const product = (atRisk[at] + share * failing[at]) / total
          information[j * p + k] += meanWeight * (product - means[j] * means[k])
        }
      }
    }
    for (let at = 0; at < atRisk.length; at++) atRisk[at] += failing[at]
    contribution.day = day
    contribution.logLikelihood = logLikelihood
    visit(contribution)
  }
}
