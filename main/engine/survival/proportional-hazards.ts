import { mean, type Numbers } from '../statistics/descriptive'
import { chiSquareTail } from '../statistics/distributions'
import { quadraticForm, symmetricInverse } from '../statistics/symmetric-inverse'
import { coxData } from './cox'
import { kaplanMeier } from './kaplan-meier'
import { eachContribution, linearPredictor } from './partial-likelihood'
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
): { terms: ChiSquare[]; overall: ChiSquare } {
  const p = columns.length
  const steps = kaplanMeier(survival)
  const timeOn = new Map(steps.map(({ day }, i) => [day, i > 0 ? 1 - steps[i - 1].survival : 0]))
  const centre = mean([...timeOn.values()])

  // The p coefficients, then their p slopes in time.
  const size = 2 * p
  const score = new Float64Array(size)
  const information = new Float64Array(size * size)
  const data = coxData(columns, survival)
  eachContribution(
    data,
    linearPredictor(data.columns, coefficients, survival.days.length),
    (own) => {
      const time = (timeOn.get(own.day) ?? 0) - centre
      const factor = (j: number): number => (j < p ? 1 : time)
      for (let j = 0; j < size; j++) {
        if (j >= p) score[j] += time * own.score[j - p]
        for (let k = 0; k <= j; k++) {
          const at = Math.max(j % p, k % p) * p + Math.min(j % p, k % p)
          information[j * size + k] += factor(j) * factor(k) * own.information[at]
        }
      }
    },
  )

  const terms = columns.map((_, j) => j)
  const test = (slopes: readonly number[]): ChiSquare & { rank: number } => {
    const kept = [...terms, ...slopes.map((j) => p + j)]
    const part = kept.flatMap((j) => kept.map((k) => information[j * size + k]))
    const { values, rank } = symmetricInverse(part, kept.length)
    const chiSquare = quadraticForm(
      values,
      kept.map((j) => score[j]),
    )
    const df = slopes.length > 0 ? rank - test([]).rank : 0
    return { chiSquare, df, p: chiSquareTail(chiSquare, df), rank }
  }
  return { terms: terms.map((j) => test([j])), overall: test(terms) }
}
