import fc from 'fast-check'
import { expect, it } from 'vitest'
import { sum } from '../../../main/engine/statistics/descriptive'
import { Random } from '../../../main/engine/statistics/random'
import { statusOn } from '../../../main/engine/survival/censoring-weights'
import { concordanceIndex } from '../../../main/engine/survival/concordance'
import { fitCox } from '../../../main/engine/survival/cox'
import { kaplanMeier, medianSurvival } from '../../../main/engine/survival/kaplan-meier'
import { logRank } from '../../../main/engine/survival/log-rank'
import { fitMixture } from '../../../main/engine/survival/mixture'
import { checkProportionalHazards } from '../../../main/engine/survival/proportional-hazards'

const small = fc.integer({ min: 1, max: 6 })
const cases = fc.array(fc.record({ day: small, event: fc.boolean(), risk: small }), {
  minLength: 2,
  size: 'medium',
})
const survivalOf = (list) => ({
  days: list.map(({ day }) => day),
  events: list.map(({ event }) => Number(event)),
})

it("counts Harrell's pairs as their definition does, with ties in time and risk", () => {
  const property = fc.property(cases, (list) => {
    const wins = list.flatMap((a) =>
      list
        .filter((b) => a.event && (b.day > a.day || (b.day === a.day && !b.event)))
        .map((b) => (1 + Math.sign(a.risk - b.risk)) / 2),
    )
    expect(
      concordanceIndex(
        list.map(({ risk }) => risk),
        survivalOf(list),
      ),
    ).toBe(sum(wins) / wins.length)
  })
  fc.assert(property, { seed: 1 })
})

it("weights for censoring so that the event rate is Kaplan-Meier's", () => {
  const property = fc.property(cases, small, (list, day) => {
    const { positive, weights } = statusOn(survivalOf(list), day)
    const rate = sum(weights.filter((_, i) => positive[i])) / list.length
    const step = kaplanMeier(survivalOf(list)).findLast((own) => own.day <= day)
    expect(rate).toBeCloseTo(1 - (step?.survival ?? 1), 12)
  })
  fc.assert(property, { seed: 1 })
})

it('takes the median from the middle of a stretch at a half, and has none above it', () => {
  expect(medianSurvival(kaplanMeier({ days: [1, 2, 5, 9], events: [1, 1, 1, 1] }))).toBe(3.5)
  expect(medianSurvival(kaplanMeier({ days: [1, 2, 5, 9], events: [1, 0, 0, 0] }))).toBeNull()
})

it('does not count an empty group in the log-rank test', () => {
  const survival = { days: [1, 2, 3, 4, 5, 6], events: [1, 1, 0, 1, 1, 1] }
  const two = logRank(survival, [0, 0, 0, 1, 1, 1], 2)
  expect(logRank(survival, [0, 0, 0, 2, 2, 2], 3)).toMatchObject({
    df: 1,
    p: expect.closeTo(two.p, 12),
  })
  expect(logRank(survival, [1, 1, 1, 1, 1, 1], 2)).toMatchObject({ df: 0, p: 1 })
})

function simulated(dayOf) {
  const random = new Random(3)
  const x = Array.from({ length: 300 }, (_, i) => i % 2)
  const days = x.map((own) => dayOf(own, -Math.log(1 - random.uniform())))
  return { x, survival: { days, events: x.map(() => 1) } }
}

it('gives no weight to a constant or a repeated column', () => {
  const { x, survival } = simulated((own, wait) => wait / Math.exp(own))
  const fit = fitCox([x.map(() => 0.1), x, x.map((own) => 3 * own)], survival)
  expect([...fit.coefficients]).toEqual([
    0,
    expect.closeTo(fitCox([x], survival).coefficients[0], 9),
    0,
  ])
  expect(fit).toMatchObject({ df: 1, converged: true })
})

it('treats a weight of two as two cases', () => {
  const weighted = fitCox(
    [[1, 0, 2, 1]],
    { days: [1, 2, 3, 4], events: [1, 1, 1, 0] },
    { ties: 'breslow', weights: [1, 2, 1, 1] },
  )
  const copied = fitCox(
    [[1, 0, 0, 2, 1]],
    { days: [1, 2, 2, 3, 4], events: [1, 1, 1, 1, 0] },
    { ties: 'breslow' },
  )
  expect(weighted.coefficients[0]).toBeCloseTo(copied.coefficients[0], 10)
})

it('says so when a column orders the events perfectly, unless a ridge holds it', () => {
  const survival = { days: [1, 2, 3, 4, 5, 6], events: [1, 1, 1, 1, 1, 1] }
  for (const column of [
    [6, 5, 4, 3, 2, 1],
    [1, 1, 1, 0, 0, 0],
  ]) {
    expect(fitCox([column], survival).converged).toBe(false)
    expect(fitCox([column], survival, { ridge: [1] }).converged).toBe(true)
  }
})

it('detects hazards that cross, and passes those that are proportional', () => {
  const pOf = ({ x, survival }) =>
    checkProportionalHazards([x], survival, fitCox([x], survival).coefficients).overall.p
  expect(pOf(simulated((own, wait) => (own ? wait ** 3 : wait)))).toBeLessThan(1e-6)
  expect(pOf(simulated((own, wait) => wait / Math.exp(own)))).toBeGreaterThan(0.05)
})

it("fits scikit-learn's Gaussian mixture and cuts where the components are equally likely", () => {
  const { components, cutDays } = fitMixture([
    40, 55, 62, 70, 81, 90, 104, 120, 133, 300, 340, 410, 450, 480, 520, 610, 700, 820,
  ])
  expect(components.map(Object.values)).toEqual([
    [0.49229, 83.5384, 28.8809].map((value) => expect.closeTo(value, 3)),
    [0.50771, 508.2467, 166.2303].map((value) => expect.closeTo(value, 2)),
  ])
  const [short, long] = components.map(
    ({ weight, meanDays, sdDays }) =>
      (weight / sdDays) * Math.exp(-(((cutDays - meanDays) / sdDays) ** 2) / 2),
  )
  expect(short / long).toBeCloseTo(1, 9)
  expect(fitMixture([5, 5, 5, 5, 5, 5, 5])).toBeNull()
})

it('gives no Cox coefficient to a column that differs only in a case censored before any event', () => {
  const random = new Random(1)
  for (let count = 4; count < 40; count++) {
    const days = Array.from({ length: count }, (_, i) => i + 1)
    const column = days.map((day) => (day === 1 ? random.normal() : 0))
    const fit = fitCox([column], { days, events: days.map((day) => Number(day > 1)) })
    expect([fit.coefficients[0], fit.standardErrors[0], fit.df]).toEqual([0, Infinity, 0])
  }
})
