import { dot, transpose, vectors } from '../learning/vectors'
import type { Numbers } from '../statistics/descriptive'
import { addSymmetricProducts } from '../statistics/products'
import type { Exit } from './survival'

export type Ties = 'efron' | 'breslow'

const TERMS_AT_ONCE = 1024
/** A sum under this share of its terms' sizes is rounding error. */
const ROUNDING = 1e-12

export interface CoxData {
  /** Centred, so that sums of products keep their digits. */
  readonly columns: readonly Float64Array[]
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

/** One event's term in the partial likelihood. */
interface EventTerm {
  /** The mean weight of the day's events. */
  readonly weight: number
  /**
   * The share of the day's tied events that is still at risk. Efron's method lowers it by equal
   * steps.
   */
  readonly share: number
  /** The summed hazard of the risk set. */
  readonly total: number
}

/**
 * Cox's log partial likelihood at the linear predictor `eta`, and its derivatives for any columns.
 * The information is the sum of each risk set's covariance, E[xx′] − E[x]E[x]′. For speed, it is
 * computed as one weighted sum of products. Its terms are the cases' values, followed by the risk
 * sets' means.
 */
export class PartialLikelihood {
  readonly logLikelihood: number = 0
  /** By case: its weighted hazard. */
  private readonly hazards: Float64Array
  /** Each case's martingale residual: its observed minus its expected events. */
  private readonly residuals: Float64Array
  /** Each case's expected events, followed by the negated weight of each event term. */
  private readonly termWeights: Float64Array
  /** From the last day to the first. */
  private readonly exits: readonly Exit[]
  private readonly eventTerms: EventTerm[] = []

  /** `factorOn` multiplies what a day adds to the derivatives. */
  constructor(
    { exits, ties, weights }: Omit<CoxData, 'columns'>,
    eta: Float64Array,
    factorOn: (day: number) => number = () => 1,
  ) {
    const weightOf = (i: number): number => (weights ? weights[i] : 1)
    const hazards = (this.hazards = eta.map((value, i) => weightOf(i) * Math.exp(value)))
    const firstEvent = exits.findIndex(({ events }) => events.length > 0)
    this.exits = firstEvent < 0 ? [] : exits.slice(firstEvent).reverse()
    let atRisk = 0
    for (const { events, censored } of this.exits) {
      let failing = 0
      let weight = 0
      for (const i of censored) atRisk += hazards[i]
      for (const i of events) {
        failing += hazards[i]
        weight += weightOf(i) / events.length
        this.logLikelihood += weightOf(i) * eta[i]
      }
      for (let tied = 0; tied < events.length; tied++) {
        const share = ties === 'efron' ? 1 - tied / events.length : 1
        const total = atRisk + share * failing
        this.eventTerms.push({ weight, share, total })
        this.logLikelihood -= weight * Math.log(total)
      }
      atRisk += failing
    }

    const residuals = (this.residuals = new Float64Array(eta.length))
    const termWeights = (this.termWeights = new Float64Array(eta.length + this.eventTerms.length))
    let term = this.eventTerms.length
    let cumulative = 0
    for (const { day, events, censored } of this.exits.toReversed()) {
      const factor = events.length > 0 ? factorOn(day) : 0
      let untilFailing = cumulative
      for (let tied = 0; tied < events.length; tied++) {
        const { weight, share, total } = this.eventTerms[--term]
        termWeights[eta.length + term] = -factor * weight
        cumulative += (factor * weight) / total
        untilFailing += (share * factor * weight) / total
      }
      for (const i of censored) residuals[i] = -(termWeights[i] = hazards[i] * cumulative)
      for (const i of events)
        residuals[i] = factor * weightOf(i) - (termWeights[i] = hazards[i] * untilFailing)
    }
  }

  score(column: Float64Array): number {
    return dot(this.residuals, column)
  }

  /** The information of one column alone. */
  ownInformation(column: Float64Array): number {
    return this.squaresOf(this.termsOf(column))
  }

  /** Row-major. */
  information(columns: readonly Float64Array[]): Float64Array {
    const p = columns.length
    const information = new Float64Array(p * p)
    const rows = columns.map((_, j) => information.subarray(j * p, (j + 1) * p))
    const terms = columns
      .map((column) => this.termsOf(column))
      .map((own) => (this.squaresOf(own) === 0 ? own.fill(0) : own))
    for (let first = 0; first < this.termWeights.length; first += TERMS_AT_ONCE) {
      const weights = this.termWeights.subarray(first, first + TERMS_AT_ONCE)
      const some = terms.map((own) => own.subarray(first, first + TERMS_AT_ONCE))
      const weighted = vectors(p, weights.length)
      weighted.forEach((own, j) => {
        for (let i = 0; i < own.length; i++) own[i] = weights[i] * some[j][i]
      })
      addSymmetricProducts(rows, weighted, transpose(some, weights.length))
    }
    return information
  }

  /** Exactly 0 for a column that is constant within every risk set. */
  private squaresOf(terms: Float64Array): number {
    const { termWeights } = this
    let total = 0
    let size = 0
    for (let i = 0; i < terms.length; i++) {
      const square = termWeights[i] * terms[i] * terms[i]
      total += square
      size += Math.abs(square)
    }
    return Math.abs(total) < ROUNDING * size ? 0 : total
  }

  private termsOf(column: Float64Array): Float64Array {
    const { hazards, eventTerms } = this
    const terms = new Float64Array(this.termWeights.length)
    terms.set(column)
    let atRisk = 0
    let term = 0
    for (const { events, censored } of this.exits) {
      let failing = 0
      for (let at = 0; at < censored.length; at++)
        atRisk += hazards[censored[at]] * column[censored[at]]
      for (let at = 0; at < events.length; at++) failing += hazards[events[at]] * column[events[at]]
      for (let tied = 0; tied < events.length; tied++, term++)
        terms[column.length + term] =
          (atRisk + eventTerms[term].share * failing) / eventTerms[term].total
      atRisk += failing
    }
    return terms
  }
}
