import * as z from 'zod'
import { countUpTo, type Numbers, quantileOfSorted } from '../../statistics/descriptive'

const mostKnots = 51

/**
 * Quantiles of a model's risks on its training patients. Risks of different fits are on different
 * scales; as percentiles they can be averaged, voted on and pooled.
 */
export const riskScale = z
  .array(z.number())
  .min(1)
  .max(mostKnots)
  .refine((knots) => knots.every((knot, i) => i === 0 || knot >= knots[i - 1]), 'Must not decrease')
type RiskScale = z.infer<typeof riskScale>

export function fitRiskScale(risks: Numbers): RiskScale {
  const sorted = Float64Array.from(risks).sort()
  const knots = Array.from({ length: mostKnots }, (_, i) =>
    quantileOfSorted(sorted, i / (mostKnots - 1)),
  )
  return knots.sort((a, b) => a - b)
}

/** Strictly increasing, even beyond the training range, so it never ties two different risks. */
export function percentileOf(knots: RiskScale, risk: number): number {
  const levelOf = (knot: number): number =>
    (knots.indexOf(knot) + knots.lastIndexOf(knot) + 1) / 2 / knots.length
  const [least, most] = [knots[0], knots[knots.length - 1]]
  const range = most - least || 1
  if (risk <= least) return levelOf(least) / (1 + (least - risk) / range)
  if (risk >= most) return 1 - (1 - levelOf(most)) / (1 + (risk - most) / range)
  const next = countUpTo(knots, risk)
  const [below, above] = [knots[next - 1], knots[next]]
  return levelOf(below) + ((levelOf(above) - levelOf(below)) * (risk - below)) / (above - below)
}
