import { normalTwoSided, z95 } from './normal'

export interface Interval {
  readonly low: number
  readonly high: number
}

/**
 * A score interval: all true values that lie within 1.96 of their own standard errors of
 * `observed`.
 */
function scoreInterval(observed: number, varianceAt: (truth: number) => number): Interval {
  const edge = (bound: number): number => {
    let [inside, outside] = [observed, bound]
    for (let halvings = 0; halvings < 50; halvings++) {
      const middle = (inside + outside) / 2
      if ((observed - middle) ** 2 <= z95 ** 2 * varianceAt(middle)) inside = middle
      else outside = middle
    }
    return inside
  }
  return { low: edge(0), high: edge(1) }
}

/** Wilson's 95% interval. */
export function proportionInterval(share: number, count: number): Interval {
  return scoreInterval(share, (p) => (p * (1 - p)) / count)
}

/**
 * A 95% score interval from Hanley and McNeil's variance, made symmetric in the two classes and
 * multiplied by `inflation`.
 */
export function aucInterval(
  auc: number,
  positives: number,
  negatives: number,
  inflation = 1,
): Interval {
  const others = (positives + negatives) / 2 - 1
  return scoreInterval(auc, (a) => {
    const shared = (1 - a) / (2 - a) + a / (1 + a)
    return (inflation * a * (1 - a) * (1 + others * shared)) / (positives * negatives)
  })
}

/** The two-sided p of no difference that is under 0.05 exactly when the interval excludes 0. */
export function pOfInterval({ value, low, high }: Interval & { readonly value: number }): number {
  if (value === 0) return 1
  const margin = value > 0 ? value - low : high - value
  return normalTwoSided((z95 * value) / margin)
}

/**
 * Three decimals. A p-value just under 0.05 is not rounded up to 0.050, which would contradict its
 * interval.
 */
export const pText = (p: number): string =>
  p < 0.001 ? '< 0.001' : p > 0.999 ? '> 0.999' : (p < 0.05 ? Math.min(p, 0.049) : p).toFixed(3)
export const pClause = (p: number): string => `p ${p < 0.001 || p > 0.999 ? '' : '= '}${pText(p)}`
