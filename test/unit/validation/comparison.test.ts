import fc from 'fast-check'
import { expect, it } from 'vitest'
import { chiSquareTail } from '../../../main/engine/statistics/distributions'
import {
  concordanceIndex,
  concordanceNullVariance,
} from '../../../main/engine/survival/concordance'
import {
  compare,
  compareAccuracy,
  gainOver,
} from '../../../main/engine/validation/inference/comparison'

const ranked = (value, below, above, draws) => ({
  estimate: { value, low: value - below, high: value + above },
  draws: Float64Array.from(draws),
})

it('combines two intervals by how their scores vary together', () => {
  const first = ranked(0.8, 0.08, 0.04, [1, 2, 1, 2])
  const differenceFrom = (draws) => compare(first, ranked(0.6, 0.03, 0.06, draws)).difference
  const near = (low, high) => ({
    value: expect.closeTo(0.2),
    low: expect.closeTo(low, 9),
    high: expect.closeTo(high, 9),
  })
  // Unrelated scores: the margins add as the sides of a right triangle. Scores in step: they cancel.
  expect(differenceFrom([1, 1, 2, 2])).toEqual(near(0.2 - 0.1, 0.2 + 0.05))
  expect(differenceFrom([1, 2, 1, 2])).toEqual(near(0.2 - 0.02, 0.2 + 0.01))
})

it('narrows the lower limit of a gain only where the baseline clearly beats chance', () => {
  const model = ranked(0.9, 0.08, 0.04, [1, 2, 1, 2])
  const lowOver = (value) =>
    gainOver(model, ranked(value, 0.1, 0.06, [1, 1, 2, 2]), 2).difference.low
  expect(lowOver(0.55)).toBeCloseTo(0.35 - 0.1, 9)
  // A margin of 0.1 on a lead of 0.2 keeps a quarter of the added variance.
  expect(lowOver(0.7)).toBeCloseTo(0.2 - 0.1 * Math.sqrt(1.25 / 2), 9)
})

it('gives a p under 0.05 exactly when the interval excludes 0', () => {
  const thousandths = (min, max) => fc.integer({ min, max }).map((count) => count / 1000)
  const draws = fc.array(fc.nat(9), { minLength: 5, maxLength: 5 })
  const score = fc.tuple(thousandths(300, 800), thousandths(0, 200), thousandths(0, 200), draws)
  const property = fc.property(score, score, (a, b) => {
    const { difference, p } = compare(ranked(...a), ranked(...b))
    expect(p < 0.05).toBe(difference.low > 0 || difference.high < 0)
  })
  fc.assert(property, { seed: 1, numRuns: 500 })
})

it("is McNemar's χ², divided by the inflation, and counts a patient's samples once", () => {
  // Ten patients whom only the first model gets right, two for the second, and eight for both.
  const rights = [...Array(10).fill([1, 0]), ...Array(2).fill([0, 1]), ...Array(8).fill([1, 1])]
  const testOf = (copies, inflation) => {
    const all = rights.flatMap((pair, patient) => Array(copies).fill({ pair, patient }))
    const outcome = { kind: 'classes', classes: ['no', 'yes'], labels: all.map(() => 1) }
    const [first, second] = [0, 1].map((n) => all.map(({ pair }) => [1 - pair[n], pair[n]]))
    const patients = all.map(({ patient }) => `P${patient}`)
    return compareAccuracy({ outcome, patients }, { scores: first }, { scores: second }, inflation)
  }
  // McNemar's χ² is (10 − 2)² / (10 + 2).
  expect(testOf(1, 1)).toMatchObject({ onlyFirst: 10, onlySecond: 2, difference: { value: 0.4 } })
  expect(testOf(1, 1).p).toBeCloseTo(chiSquareTail(64 / 12, 1), 12)
  expect(testOf(3, 2).p).toBeCloseTo(chiSquareTail(64 / 12 / 2, 1), 12)
})

it('knows the variance of the C-index of noise, as every order of six risks shows', () => {
  const survival = { days: [1, 2, 2, 2, 5, 7], events: [0, 1, 1, 0, 1, 0] }
  const ordersOf = (items) =>
    items.length === 0
      ? [[]]
      : items.flatMap((item, n) => ordersOf(items.toSpliced(n, 1)).map((rest) => [item, ...rest]))
  const squares = ordersOf([0, 1, 2, 3, 4, 5]).map(
    (risks) => (concordanceIndex(risks, survival) - 0.5) ** 2,
  )
  expect(concordanceNullVariance(survival)).toBeCloseTo(squares.reduce((a, b) => a + b) / 720, 12)
})
