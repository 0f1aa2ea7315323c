import { expect, test } from 'vitest'
import { fisherCritical } from '../../../main/engine/statistics/distributions'
import { reliabilityOf } from '../../../main/engine/validation/summary/reliability'
import { iccFigures, iccTables } from '../../../main/report/figures/results/reliability'
import { svgOf } from '../../../main/report/markup'
import { column } from '../../support/learning'

function reliability(
  [first, ...others],
  readers = others.length,
  patients = first.map((_, row) => `P${row}`),
) {
  const replicates = others.map((values) => [column('f', values)])
  return reliabilityOf({ columns: [column('f', first)], patients, replicates }, readers)
}
const iccOf = (...given) => reliability(...given)[0].features[0]

// Shrout and Fleiss's example, and a row that one judge lacks.
const judges = [
  [9, 6, 8, 7, 10, 6, 1],
  [2, 1, 4, 1, 5, 2, NaN],
  [5, 3, 6, 2, 6, 4, 9],
  [8, 2, 8, 6, 9, 7, 5],
]
const close = [
  [10.2, 11.9, 8.1, 15.3, 12.4, 9.9, 14.1, 7.2],
  [10.6, 12.5, 8.0, 16.1, 12.2, 10.8, 14.9, 7.9],
]

// The expected figures are those of ICC(lmer = FALSE) in the R package psych 2.2.9.
test.each([
  [judges, [0.2897637795, 0.0187865134, 0.7610843696], [0.7148407148, 0.342464765, 0.94585826]],
  [close, [0.9765467947, 0.656679941, 0.9960929068], [0.9892361897, 0.9473673581, 0.9978357279]],
])('both forms and their intervals are those of R (%#)', (readings, ...expected) => {
  for (const scale of [1, 1e-30, 1e90]) {
    const { agreement, consistency } = iccOf(
      readings.map((own) => own.map((value) => scale * value)),
    )
    expect([agreement, consistency].map(Object.values)).toEqual(
      expected.map((three) => three.map((value) => expect.closeTo(value, 8))),
    )
  }
})

test.each([
  [1, 1, 647.78901147784],
  [5, 0.7, 16111.60970986045],
  [0.4, 30, 8.17480690245],
  [200, 300, 1.28452791772],
])("the critical F on %f and %f degrees of freedom is R's", (first, second, expected) => {
  expect(fisherCritical(0.025, first, second) / expected).toBeCloseTo(1, 7)
})

test('equal readings agree fully, a constant has no ICC, and copied rows add no certainty', () => {
  expect(iccOf([close[0], close[0]]).agreement.low).toBeCloseTo(1, 10)
  expect(iccOf([close[0], close[0].map((value) => value + 2)])).toMatchObject({
    agreement: { value: expect.closeTo(0.8, 1) },
    consistency: { low: expect.closeTo(1, 10) },
  })
  expect(
    iccOf([
      [4, 4, 4, 4],
      [4, 4, 4, 4],
    ]).agreement,
  ).toBeNull()
  expect(
    iccOf([
      [0.1, 0.1, 0.1],
      [0.1, 0.1, 0.1],
    ]).agreement,
  ).toBeNull()
  const tripled = close.map((own) => own.flatMap((value) => [value, value, value]))
  const patients = tripled[0].map((_, row) => `P${Math.floor(row / 3)}`)
  expect(iccOf(tripled, 1, patients).consistency.low).toBeCloseTo(iccOf(close).consistency.low, 10)
})

test('readers and perturbed masks are reported apart', () => {
  const all = reliability(judges, 1)
  expect(all.map(({ source, masks, features }) => [source, masks, features[0].patients])).toEqual([
    ['readers', 2, 6],
    ['perturbed masks', 3, 7],
  ])
  expect(iccTables(all, String).map(({ id }) => id)).toEqual(['icc-readers', 'icc-perturbed'])
  for (const figure of iccFigures(all, [], String)) expect(svgOf(figure)).not.toContain('NaN')
})
