import fc from 'fast-check'
import { expect, test } from 'vitest'
import { takePredictors, takeRows } from '../../../main/engine/learning/dataset'
import { explainPipeline } from '../../../main/engine/learning/explain'
import { followUpDays, predictSurvival } from '../../../main/engine/learning/predict'
import { LogRankSplit } from '../../../main/engine/learning/trees/log-rank-split'
import { Sorter } from '../../../main/engine/learning/trees/sorter'
import { range } from '../../../main/engine/learning/vectors'
import { Random } from '../../../main/engine/statistics/random'
import { logRank } from '../../../main/engine/survival/log-rank'
import { takeSurvival } from '../../../main/engine/survival/survival'
import {
  column,
  datasetOf,
  fit,
  largestGap,
  survival,
  syntheticDataset,
} from '../../support/learning'

test('the one-pass split statistic is the log-rank test of every cut, with ties and repeats', () => {
  const row = fc.record({
    day: fc.nat(12),
    event: fc.boolean(),
    copies: fc.integer({ min: 1, max: 3 }),
  })
  fc.assert(
    fc.property(fc.array(row, { minLength: 2, maxLength: 50, size: 'max' }), (rows) => {
      const outcome = survival(
        rows.map(({ day }) => day),
        rows.map(({ event }) => event),
      )
      const weights = Float64Array.from(rows, ({ copies }) => copies)
      const all = Int32Array.from(rows.keys())
      const sorter = new Sorter({ ...datasetOf([column('place', all)], outcome), weights })
      const criterion = new LogRankSplit(outcome)
      criterion.open(sorter, all, 0, rows.length)
      sorter.sort(0)
      criterion.scan(sorter, rows.length - 1)
      const gains = sorter.gains.slice(0, rows.length - 1)
      const cases = rows.flatMap(({ copies }, row) => range(copies).fill(row))
      const expected = gains.map(
        (_, cut) =>
          logRank(
            takeSurvival(outcome, cases),
            cases.map((row) => Number(row > cut)),
            2,
          ).chiSquare,
      )
      expect(largestGap(gains, expected)).toBeLessThan(1e-8)
    }),
    { seed: 1, numRuns: 60 },
  )
})

/** Synthetic exponential times. The hazard is 4 times higher where exactly one of x and y is high, and 16 where both are. */
function threeRiskGroups() {
  const random = new Random(3)
  const [x, y, noise] = range(3).map(() => range(4000).map(() => 100 * random.uniform()))
  const rate = x.map((_, row) => 4 ** (Number(x[row] > 50) + Number(y[row] > 50)) / 1000)
  const times = rate.map((r) => -Math.log(random.uniform()) / r)
  const outcome = survival(
    times.map((t) => Math.min(t, 600)),
    times.map((t) => t < 600),
  )
  return {
    data: datasetOf([column('x', x), column('y', y), column('noise', noise)], outcome),
    x,
    y,
  }
}

test('partitioning finds four leaves and amalgamates the two that are alike', () => {
  const { tree } = explainPipeline(
    fit(threeRiskGroups().data, {
      learner: { use: 'partitioning', splitAlpha: 0.001, mergeAlpha: 0.01 },
    }),
  )
  expect(tree.flatMap(({ group }) => group ?? [])).toEqual([1, 2, 2, 3])
  for (const { split } of tree.filter(({ split }) => split))
    expect(Math.abs(split.threshold - 50)).toBeLessThan(3)
})

test('partitioning seldom splits noise', () => {
  const split = range(20).filter(
    (seed) =>
      fit(syntheticDataset(0, { effect: 0, seed }), { learner: { use: 'partitioning' } }).features
        .length,
  )
  expect(split.length).toBeLessThan(3)
})

test.each([
  { use: 'cox' },
  { use: 'coxnet' },
  { use: 'partitioning' },
  { use: 'survival-forest', trees: 30, minLeaf: 60, featuresPerSplit: 3 },
])('$use recovers the true survival curves', (learner) => {
  const { data, x, y } = threeRiskGroups()
  const high = (values) => values.map((value) => Number(value > 50))
  const coded = { ...data, columns: [column('x', high(x)), column('y', high(y))] }
  const fitted = fit(coded, { learner })
  const days = [0, 45, 200, 600]
  const rows = range(8)
  const truth = rows.flatMap((row) =>
    days.map((day) => Math.exp((-day * 4 ** (high(x)[row] + high(y)[row])) / 1000)),
  )
  expect(
    largestGap(predictSurvival(fitted, takePredictors(coded, rows), days), truth),
  ).toBeLessThan(0.06)
  expect(followUpDays(fitted)).toBe(600)
})

test('Cox gives no intervals that it cannot stand behind', () => {
  const data = syntheticDataset(0, { features: 30 })
  const cox = (rows) => fit(takeRows(data, rows), { learner: { use: 'cox' } })
  const hasIntervals = (fitted) =>
    explainPipeline(fitted).hazardRatios.some(({ low }) => low !== undefined)
  expect(hasIntervals(cox(range(90)))).toBe(true)
  for (const [rows, reason] of [
    [range(20), 'too few events'],
    [[...range(90), 0], 'several rows'],
  ] as const) {
    expect(hasIntervals(cox(rows))).toBe(false)
    expect(cox(rows).notes).toEqual([expect.stringContaining(reason)])
  }
})
