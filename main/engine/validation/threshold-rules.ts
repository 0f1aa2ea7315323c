import * as z from 'zod'
import { argMax, type Numbers, order, sum } from '../statistics/descriptive'

const target = z.number().gt(0).lt(1).default(0.9)

export const thresholdRule = z.discriminatedUnion(
  'use',
  [
    z
      .strictObject({
        use: z.literal('youden'),
        from: z
          .enum(['probabilities', 'inner-folds'])
          .optional()
          .describe(
            'probabilities: the share of the positive class in training, where the index of calibrated probabilities is highest. inner-folds: a search among predictions made in inner folds, which is slower and varies more. By default, the share is used unless it does not suit the model or the validation.',
          ),
      })
      .describe("The threshold with the highest Youden's index: sensitivity + specificity − 1."),
    z
      .strictObject({
        use: z.literal('sensitivity'),
        target: target.describe('The sensitivity to reach.'),
      })
      .describe('The most specific threshold that reaches a sensitivity in inner folds.'),
    z
      .strictObject({
        use: z.literal('specificity'),
        target: target.describe('The specificity to reach.'),
      })
      .describe('The most sensitive threshold that reaches a specificity in inner folds.'),
    z
      .strictObject({
        use: z.literal('fixed'),
        value: z.number().gt(0).lt(1).default(0.5).describe('A probability of the positive class.'),
      })
      .describe(
        'A threshold that you chose beforehand. At 0.5, the more probable class is predicted.',
      ),
  ],
  { error: '"use" must be one of: youden, sensitivity, specificity, fixed' },
)
export type ThresholdRule = z.infer<typeof thresholdRule>

interface OperatingPoint {
  readonly threshold: number
  readonly sensitivity: number
  readonly specificity: number
}

/** From the lowest threshold to the highest. Each lies halfway between two neighbouring probabilities. */
function operatingPoints(probabilities: Numbers, positive: Numbers): OperatingPoint[] {
  const sorted = order(probabilities)
  const positives = sum(positive)
  const points = [{ threshold: probabilities[sorted[0]] / 2, sensitivity: 1, specificity: 0 }]
  let missed = 0
  sorted.forEach((sample, place) => {
    missed += positive[sample]
    const isLast = place === sorted.length - 1
    const next = isLast ? 1 : probabilities[sorted[place + 1]]
    if (!isLast && next === probabilities[sample]) return
    points.push({
      threshold: (probabilities[sample] + next) / 2,
      sensitivity: (positives - missed) / positives,
      specificity: (place + 1 - missed) / (sorted.length - positives),
    })
  })
  return points
}

/** `positive` is 1 or 0 for each probability. With only one class there is nothing to search, and the threshold is 0.5. */
export function searchThreshold(
  rule: ThresholdRule,
  probabilities: Numbers,
  positive: Numbers,
): number {
  if ([0, positive.length].includes(sum(positive))) return 0.5
  const points = operatingPoints(probabilities, positive)
  const merits = points.map(({ sensitivity, specificity }) => {
    // Among the points that reach the target, prefer the highest value of the other rate.
    if (rule.use === 'sensitivity') return sensitivity >= rule.target ? specificity : -1
    if (rule.use === 'specificity') return specificity >= rule.target ? sensitivity : -1
    return sensitivity + specificity
  })
  const best = merits[argMax(merits)]
  const tied = points.filter((_, n) => merits[n] > best - 1e-12)
  if (rule.use === 'sensitivity') return tied[0].threshold
  return tied[rule.use === 'specificity' ? tied.length - 1 : tied.length >> 1].threshold
}
