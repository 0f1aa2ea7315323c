import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { auc } from '../../../main/engine/statistics/auc'
import { quantile, ranks } from '../../../main/engine/statistics/descriptive'
import { chiSquareTail, studentTwoSided } from '../../../main/engine/statistics/distributions'
import { normalQuantile, z95 } from '../../../main/engine/statistics/normal'
import {
  anova,
  falseDiscoveryRates,
  mannWhitney,
  tTest,
} from '../../../main/engine/statistics/group-tests'
import { proportionInterval } from '../../../main/engine/statistics/intervals'

const a = [4.1, 5.2, 6.3, 5.2, 7.7, 3.9, 5.0]
const b = [6.0, 7.1, 5.2, 8.4, 9.9, 7.7, 6.6, 8.0, 12.5]
const c = [5.5, 6.1, 4.4, 7.0]
const near = (value) => expect.closeTo(value, 12)

describe('against SciPy 1.17', () => {
  it.each([
    ['Student', tTest(a, b, 'pooled'), -2.7493789371300954, 0.015664073363835997],
    ['Welch', tTest(a, b, 'unequal'), -2.930433100349323, 0.011490184571467867],
    ['Mann-Whitney with ties', mannWhitney(a, b), 7.5, 0.012535504168966444],
    ['ANOVA', anova([a, b, c, []]), 4.848526731056997, 0.021571359498026733],
  ])('%s', (_, result, statistic, p) => {
    expect(result).toEqual({ statistic: near(statistic), p: near(p) })
  })

  it('controls false discoveries', () => {
    expect([...falseDiscoveryRates([0.04, 0.001, 0.03, 0.5, 0.012])]).toEqual(
      [0.05, 0.005, 0.05, 0.5, 0.03].map(near),
    )
  })

  it("gives Wilson's interval", () => {
    expect(proportionInterval(1, 3)).toEqual({ low: near(0.4385029682449546), high: 1 })
    expect(proportionInterval(0.35, 20)).toEqual({
      low: near(0.1811918241010821),
      high: near(0.5671457233147637),
    })
  })

  it('keeps the digits of far tails', () => {
    expect(chiSquareTail(300, 4) / 1.083439491947837e-63).toBeCloseTo(1, 10)
    expect(studentTwoSided(25, 40) / 4.963343444478322e-26).toBeCloseTo(1, 10)
    expect(normalQuantile(0.975)).toBeCloseTo(z95, 14)
  })
})

it('finds no evidence in constant or absent data, and full evidence in constant groups that differ', () => {
  const same = [2, 2, 2]
  const results = [
    tTest(same, same, 'unequal'),
    tTest([], a, 'pooled'),
    mannWhitney(same, same),
    anova([same, same]),
  ]
  expect(results.map(({ p }) => p)).toEqual([1, 1, 1, 1])
  expect(tTest(same, [3, 3], 'unequal').p).toBe(0)
})

it('ranks ties by their mean and interpolates quantiles', () => {
  expect([...ranks([5, 1, 5, 3])]).toEqual([3.5, 1, 3.5, 2])
  expect(quantile([40, 10, 20, 30], 0.25)).toBe(17.5)
})

it('computes the AUC as the share of pairs in the right order', () => {
  const side = fc.array(fc.integer({ min: 0, max: 6 }), { minLength: 1 })
  const property = fc.property(side, side, (positives, negatives) => {
    const wins = positives.flatMap((p) => negatives.map((n) => (1 + Math.sign(p - n)) / 2))
    const labels = [...positives.map(() => 1), ...negatives.map(() => 0)]
    expect(auc([...positives, ...negatives], labels)).toBeCloseTo(
      wins.reduce((x, y) => x + y) / wins.length,
      12,
    )
  })
  fc.assert(property, { seed: 1 })
})
