import fc from 'fast-check'
import { expect, it } from 'vitest'
import { Random } from '../../../main/engine/statistics/random'
import { matchPattern } from '../../../main/engine/validation/fitting/arms'
import { aucOf } from '../../../main/engine/validation/scoring/discrimination'
import { vote } from '../../../main/engine/validation/fitting/final-model'
import { fitRiskScale, percentileOf } from '../../../main/engine/validation/fitting/risk-scale'
import { placementsOf, rocCurve } from '../../../main/engine/validation/scoring/roc'
import { scorePredictions } from '../../../main/engine/validation/scoring/score-predictions'
import { stabilityOf } from '../../../main/engine/validation/scoring/stability'

function score(labels, probabilities, patients = labels.map((_, i) => `P${i}`)) {
  const outcome = { kind: 'classes', classes: ['no', 'yes'], labels: Int32Array.from(labels) }
  const predictions = probabilities.map((p) => [1 - p, p])
  return scorePredictions(
    { patients, outcome },
    predictions,
    { horizonsDays: [], resamples: 400 },
    new Random(1),
  )
}

it('ranks only within folds, so a shift of one fold changes nothing', () => {
  const folds = (shift) => [
    { samples: [0, 1], predictions: [[0.1], [0.2]] },
    { samples: [2, 3], predictions: [[0.1 + shift], [0.2 + shift]] },
  ]
  expect([0, 5].map((shift) => aucOf(folds(shift), 0, [0, 1, 0, 1]).value())).toEqual([1, 1])
})

it('draws a ROC curve whose area is the AUC, with ties and several folds', () => {
  const cases = fc.array(fc.record({ fold: fc.nat(2), label: fc.nat(1), value: fc.nat(5) }), {
    minLength: 8,
    size: 'medium',
  })
  const property = fc.property(cases, (list) => {
    const labels = list.map(({ label }) => label)
    const blocks = [0, 1, 2].map((fold) => {
      const samples = list.flatMap((own, i) => (own.fold === fold ? [i] : []))
      return { samples, predictions: samples.map((i) => [list[i].value]) }
    })
    const curve = rocCurve(placementsOf(blocks, 0, labels))
    fc.pre(curve.length > 0)
    const area = curve
      .slice(1)
      .reduce((sum, [x, y], i) => sum + ((x - curve[i][0]) * (y + curve[i][1])) / 2, 0)
    expect(area).toBeCloseTo(aucOf(blocks, 0, labels).value(), 10)
    expect([curve[0], curve.at(-1)]).toEqual([
      [0, 0],
      [1, 1],
    ])
  })
  fc.assert(property, { seed: 1 })
})

it('does not claim certainty from a perfect score on a few patients', () => {
  const { discrimination, classes } = score(
    [0, 0, 0, 0, 0, 1, 1, 1],
    [0.1, 0.1, 0.2, 0.3, 0.4, 0.7, 0.8, 0.9],
  )
  expect(discrimination).toMatchObject({ value: 1, high: 1 })
  expect(discrimination.low).toBeLessThan(0.6)
  expect(classes[1].sensitivity.low).toBeCloseTo(0.4385, 4)
})

it("does not narrow an interval when each patient's sample is repeated", () => {
  const random = new Random(2)
  const labels = Array.from({ length: 40 }, (_, i) => i % 2)
  const probabilities = labels.map((label) => (label + 2 * random.uniform()) / 3)
  const fivefold = (list) => list.flatMap((item) => Array(5).fill(item))
  const once = score(labels, probabilities)
  const repeated = score(
    fivefold(labels),
    fivefold(probabilities),
    fivefold(labels.map((_, i) => `P${i}`)),
  )
  for (const measure of ['discrimination', 'accuracy', 'brier']) {
    expect(repeated[measure].low).toBeCloseTo(once[measure].low, 10)
  }
})

it('lets the Brier score of a constant prediction be as low as chance could hide', () => {
  const labels = Array.from({ length: 100 }, (_, i) => i % 2)
  const { brier } = score(labels, Array(100).fill(0.5))
  // By hand: 0.25 − B = 1.96² × 4 B / 100.
  expect(brier).toMatchObject({ value: 0.25, low: expect.closeTo(0.25 / 1.15366, 5) })
})

it('gives the net benefit worked out by hand', () => {
  const { decisionCurve } = score([0, 0, 0, 1, 1], [0.1, 0.1, 0.3, 0.1, 0.9]).classes[1]
  // At 0.2: one true and one false positive among five, the latter weighing 0.2 / 0.8.
  expect(decisionCurve.find(({ threshold }) => threshold === 0.2)).toMatchObject({
    model: { value: expect.closeTo((1 - 0.25) / 5) },
    treatAll: expect.closeTo((2 - 3 * 0.25) / 5),
  })
})

it('votes by mean or by majority, and breaks a tied majority by the mean', () => {
  const voters = [
    [0.45, 0.55],
    [0.45, 0.55],
    [0.9, 0.1],
  ]
  expect(vote(voters, 'mean', 'classes')[1]).toBeCloseTo(0.4, 12)
  expect(vote(voters, 'majority', 'classes')[1]).toBeCloseTo(2 / 3, 5)
  const [first, second] = vote(
    [
      [0.55, 0.45],
      [0.1, 0.9],
    ],
    'majority',
    'classes',
  )
  expect(second).toBeGreaterThan(first)
})

it('turns risks into percentiles without tying any two', () => {
  const whole = fc.integer({ min: -20, max: 20 })
  const property = fc.property(fc.array(whole, { minLength: 1 }), whole, (training, risk) => {
    const scale = fitRiskScale(training)
    const levels = [0, percentileOf(scale, risk), percentileOf(scale, risk + 0.5), 1]
    expect(levels.slice(1).every((level, i) => level > levels[i])).toBe(true)
  })
  fc.assert(property, { seed: 1 })
  expect(percentileOf(fitRiskScale([1, 2, 3, 50, 90]), 3)).toBe(0.5)
})

it("gives Nogueira's stability", () => {
  expect(
    stabilityOf(
      [
        ['a', 'b'],
        ['b', 'a'],
      ],
      10,
    ).index,
  ).toBe(1)
  // Two features at a half: 1 − (2 × 2 × 0.25) / (2 × 0.8).
  expect(
    stabilityOf(
      [
        ['a', 'b'],
        ['a', 'c'],
      ],
      10,
    ).index,
  ).toBeCloseTo(0.375, 12)
})

it('matches names by patterns in which only the star is special', () => {
  expect(matchPattern('T1_*_glcm*', 't1_core_glcm_Contrast')).toBe('core_Contrast')
  expect(
    ['t1.*', 'a*a', 't1'].map((pattern, i) => matchPattern(pattern, ['t1ce', 'a', 't1ce'][i])),
  ).toEqual(Array(3).fill(undefined))
})
