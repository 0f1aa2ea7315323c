import { expect, test } from 'vitest'
import { compare } from '../../../main/engine/validation/inference/comparison'

/** A C-index with 41 evenly spaced resamples, whose 2.5th and 97.5th percentiles are 19 steps away. */
const evaluated = (value, step, low) => ({
  evaluation: { scores: { discrimination: { value, low, high: 1 } } },
  draws: Float64Array.from({ length: 41 }, (_, n) => value + (n - 20) * step),
  folds: [],
})

test.each([
  [1, 0.55, 0.005, 0.195],
  [1.44, 0.55, -0.014, 0.214],
  [1, 0.45, 0.005, 0.195],
  // The second model may be one of noise, so the variance is doubled.
  [1.44, 0.45, 0.1 - 0.095 * Math.SQRT2, 0.1 + 0.095 * Math.SQRT2],
])(
  'with an inflation of %d, a gain over a score of at least %d lies between %d and %d',
  (inflation, least, low, high) => {
    const samples = { outcome: { kind: 'survival' }, patients: [] }
    const pair = [evaluated(0.7, 0.007, 0.55), evaluated(0.6, 0.002, least)]
    expect(compare(...pair, samples, 0.25, inflation).difference).toEqual({
      value: expect.closeTo(0.1, 12),
      low: expect.closeTo(low, 12),
      high: expect.closeTo(high, 12),
    })
  },
)
