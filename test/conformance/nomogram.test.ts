import { describe, expect, test } from 'vitest'
import { writtenModel } from '../../main/engine/validation/formula/written-model'
import { scoreRatios } from '../../main/engine/validation/inference/score-ratios'
import { outcomeScales } from '../../main/report/figures/results/nomogram'
import { classes, column, datasetOf, fit, survival } from '../support/learning'
import { noReferenceData } from '../support/reference-data'
import { statsRows } from '../support/stats-tables'

// The expected figures are from R 4.2 with rms 6.5.0, on GBSG2: nomogram() of lrm() and cph() with
// age + pnodes + tsize + factor(grade) + horTh, and confint.default() of glm() and coxph().

function gbsg2(kind) {
  const rows = statsRows('gbsg2.csv')
  const numbers = (name) => rows.map((row) => row[name])
  const grade = {
    ...column(
      'grade',
      numbers('grade').map((own) => own - 1),
    ),
    levels: ['1', '2', '3'],
  }
  return datasetOf(
    [...['age', 'pnodes', 'tsize', 'horTh'].map((name) => column(name, numbers(name))), grade],
    kind === 'classes' ? classes(numbers('event')) : survival(numbers('time'), numbers('event')),
  )
}

function nomogramOf(kind, learner) {
  const dataset = gbsg2(kind)
  const plan = { data: { dataset }, settings: { horizonsDays: [1000, 1800] } }
  const written = writtenModel(plan, fit(dataset, { learner }))
  const [{ axes, scoreAtZero, pointsPerScore }] = written.nomograms
  return {
    marks: Object.fromEntries(
      axes.map(({ name, marks }) => [name, marks.map(({ value, points }) => [value, points])]),
    ),
    totalsAt: (probabilities) =>
      outcomeScales(written).map(({ scoreOf }) =>
        probabilities.map((p) => (scoreOf(p) - scoreAtZero) * pointsPerScore),
      ),
  }
}

const near = (value) => expect.closeTo(value, 2)
const marksOf = ({ age, tsize, horTh, grade2, grade3 }) => ({
  age: [
    [30, 0],
    [80, near(age)],
  ],
  pnodes: [
    [1, 0],
    [25, near(100)],
  ],
  tsize: [
    [0, 0],
    [80, near(tsize)],
  ],
  horTh: [
    [0, near(horTh)],
    [1, 0],
  ],
  grade: [
    ['2', near(grade2)],
    ['3', near(grade3)],
    ['1', 0],
  ],
})

describe.skipIf(noReferenceData)('against R', () => {
  test("a logistic nomogram has rms's points", () => {
    const { marks, totalsAt } = nomogramOf('classes', {
      use: 'logistic',
      l1Ratio: 0,
      penalty: 1e-12,
    })
    expect(marks).toEqual(
      marksOf({ age: 8.9595, tsize: 27.2136, horTh: 17.0721, grade2: 40.5594, grade3: 40.8197 }),
    )
    expect(totalsAt([0.3, 0.5, 0.9])).toEqual([[52.1311, 89.0984, 184.9621].map(near)])
  })

  test("a Cox nomogram has rms's points", () => {
    const { marks, totalsAt } = nomogramOf('survival', { use: 'cox' })
    expect(marks).toEqual(
      marksOf({ age: 0.1255, tsize: 45.151, horTh: 28.1797, grade2: 63.6542, grade3: 83.5682 }),
    )
    // The baseline is Breslow's on a grid of days, and that of rms is Efron's at each event.
    const expected = [204.1566, 158.6488, 103.887, 159.8045, 114.2967, 59.5349]
    expect(totalsAt([0.3, 0.5, 0.7]).flat()).toEqual(
      expected.map((total) => expect.closeTo(total, 0)),
    )
  })

  test.each([
    [
      'classes',
      [1.757983, 1.495395, 2.066681],
      [1.713854, 1.455414, 2.018186],
      [0.382033, 0.216672, 0.673594],
    ],
    [
      'survival',
      [1.664318, 1.481363, 1.869869],
      [1.625326, 1.446897, 1.825758],
      [0.469554, 0.289449, 0.761725],
    ],
  ])('the ratios of a score for %s, alone and beside age and grade', (kind, ...expected) => {
    const dataset = gbsg2(kind)
    const [age, nodes, , , grade] = dataset.columns
    const [own] = scoreRatios(dataset, [nodes.values.map(Math.log)], {
      covariates: [age, grade],
      others: [],
    })
    const ofGrade = own.covariates.find(({ name }) => name === 'grade: 1 against 2')
    expect(
      [own.unadjusted, own.adjusted, ofGrade.adjusted].map(({ value, low, high }) => [
        value,
        low,
        high,
      ]),
    ).toEqual(expected.map((three) => three.map((value) => expect.closeTo(value, 5))))
  })
})
