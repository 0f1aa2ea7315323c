import { type Numbers, sum } from '../statistics/descriptive'
import { chiSquareTail } from '../statistics/distributions'
import { quadraticForm, symmetricInverse } from '../statistics/symmetric-inverse'
import { exitsOf, type Survival } from './survival'

export interface LogRank {
  /** Events in each group. */
  readonly observed: number[]
  readonly expected: number[]
  readonly chiSquare: number
  readonly df: number
  readonly p: number
}

/** Whether groups, numbered from 0, differ in survival. */
export function logRank(survival: Survival, groups: Numbers, groupCount: number): LogRank {
  const zeros = (): number[] => new Array<number>(groupCount).fill(0)
  const [atRisk, observed, expected] = [zeros(), zeros(), zeros()]
  const covariance = new Float64Array(groupCount * groupCount)
  for (const { events, censored } of exitsOf(survival).reverse()) {
    for (const i of censored) atRisk[groups[i]]++
    for (const i of events) {
      atRisk[groups[i]]++
      observed[groups[i]]++
    }
    const [n, d] = [sum(atRisk), events.length]
    const spread = n > 1 ? (d * (n - d)) / (n - 1) : 0
    for (let g = 0; d > 0 && g < groupCount; g++) {
      expected[g] += (d * atRisk[g]) / n
      for (let h = 0; h <= g; h++) {
        covariance[g * groupCount + h] +=
          spread * (atRisk[g] / n) * (Number(g === h) - atRisk[h] / n)
      }
    }
  }
  const { values, rank } = symmetricInverse(covariance, groupCount)
  const chiSquare = quadraticForm(
    values,
    observed.map((count, g) => count - expected[g]),
  )
  return { observed, expected, chiSquare, df: rank, p: chiSquareTail(chiSquare, rank) }
}
