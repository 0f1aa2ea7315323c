import { mean, type Numbers } from '../statistics/descriptive'
import { chiSquareTail } from '../statistics/distributions'
import { quadraticForm, symmetricInverse } from '../statistics/symmetric-inverse'
import { coxData } from './cox'
import { kaplanMeier } from './kaplan-meier'
import { linearPredictor, PartialLikelihood } from './partial-likelihood'
import type { Survival } from './survival'

export interface ChiSquare {
  readonly chiSquare: number
  readonly df: number
  readonly p: number
}

/**
 * Grambsch and Therneau's check of a fitted Cox model, as R's `cox.zph` makes it: the score test
 * for letting coefficients change with 1 − Kaplan-Meier, one at a time and all together.
 */
export function checkProportionalHazards(
  columns: readonly Numbers[],
  survival: Survival,
  coefficients: Numbers,
  isInOverall: (column: number) => boolean = () => true,
): { terms: ChiSquare[]; overall: ChiSquare } {
  const p = columns.length
  const steps = kaplanMeier(survival)
  const timeOn = new Map(steps.map(({ day }, i) => [day, i > 0 ? 1 - steps[i - 1].survival : 0]))
  const centre = mean([...timeOn.values()])

  const data = coxData(columns, survival)
  const eta = linearPredictor(data.columns, coefficients, survival.days.length)
  const byPower = [0, 1, 2].map(
    (power) =>
      new PartialLikelihood(data, eta, (day) => ((timeOn.get(day) ?? 0) - centre) ** power),
  )
  const blocks = byPower.map((likelihood) => likelihood.information(data.columns))
  // The scores of the p coefficients, which are 0 unless they were shrunk, and then those of their
  // p time interactions.
  const score = [0, 1].flatMap((power) =>
    data.columns.map((column) => byPower[power].score(column)),
  )
  const information = (j: number, k: number): number =>
    blocks[Number(j >= p) + Number(k >= p)][(j % p) * p + (k % p)]

  const terms = columns.map((_, j) => j)
  const statisticOf = (slopes: readonly number[]): { chiSquare: number; rank: number } => {
    const kept = [...terms, ...slopes.map((j) => p + j)]
    const part = kept.flatMap((j) => kept.map((k) => information(j, k)))
    const { values, rank } = symmetricInverse(part, kept.length)
    const chiSquare = quadraticForm(
      values,
      kept.map((j) => score[j]),
    )
    return { chiSquare, rank }
  }
  const without = statisticOf([])
  const test = (slopes: readonly number[]): ChiSquare => {
    const own = statisticOf(slopes)
    const [chiSquare, df] = [own.chiSquare - without.chiSquare, own.rank - without.rank]
    return { chiSquare, df, p: chiSquareTail(chiSquare, df) }
  }
  return { terms: terms.map((j) => test([j])), overall: test(terms.filter(isInOverall)) }
}
