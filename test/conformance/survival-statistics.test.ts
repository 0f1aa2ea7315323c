import { describe, expect, it } from 'vitest'
import { countPairs } from '../../main/engine/statistics/pairs'
import { Random } from '../../main/engine/statistics/random'
import {
  concordanceError,
  concordanceIndex,
  survivalPairs,
} from '../../main/engine/survival/concordance'
import { fitCox } from '../../main/engine/survival/cox'
import { kaplanMeier, medianSurvival } from '../../main/engine/survival/kaplan-meier'
import { logRank } from '../../main/engine/survival/log-rank'
import { linearPredictor } from '../../main/engine/survival/partial-likelihood'
import { checkProportionalHazards } from '../../main/engine/survival/proportional-hazards'
import { scorePredictions } from '../../main/engine/validation/scoring/score-predictions'
import { noReferenceData } from '../support/reference-data'
import { statsJson, statsRows } from '../support/stats-tables'

const survivalOf = (rows) => ({
  days: rows.map(({ time }) => time),
  events: rows.map(({ event }) => event),
})

function expectClose(actual, expected, tolerance = 1e-9) {
  expect(actual).toHaveLength(expected.length)
  expected.forEach((value, i) =>
    expect(Math.abs(actual[i] / value - 1), `item ${i}`).toBeLessThan(tolerance),
  )
}

function gbsg2() {
  const rows = statsRows('gbsg2.csv')
  const columns = Object.keys(rows[0])
    .slice(2)
    .map((name) => rows.map((row) => row[name]))
  return { rows, columns, survival: survivalOf(rows), reference: statsJson('gbsg2_survival.json') }
}

describe.skipIf(noReferenceData)("R's survival package on GBSG2", () => {
  it.each([
    ['plain', 'plain'],
    ['log', 'log'],
    ['log-log', 'loglog'],
  ])('Kaplan-Meier with %s intervals', (scale, prefix) => {
    const { rows, reference } = gbsg2()
    for (const group of [0, 1]) {
      const steps = kaplanMeier(survivalOf(rows.filter(({ horTh }) => horTh === group)), scale)
      const expected = statsRows('gbsg2_kaplan_meier.csv').filter(
        (row) => row.group === `horTh=${group}`,
      )
      expectClose(
        steps
          .filter((s) => s.events > 0)
          .flatMap((s) => [s.day, s.atRisk, s.events, s.survival, s.standardError, s.low, s.high]),
        expected.flatMap((r) => [
          r.time,
          r.at_risk,
          r.events,
          r.survival,
          r.greenwood_se,
          r[`${prefix}_lower`],
          r[`${prefix}_upper`],
        ]),
      )
      expect(medianSurvival(steps)).toBe(reference.median_survival[`horTh_${group}`])
    }
  })

  it('log-rank tests', () => {
    const { rows, survival, reference } = gbsg2()
    for (const { by, observed, expected, chisq, df, p } of reference.logrank) {
      const own = logRank(
        survival,
        rows.map((row) => row[by] - Number(by === 'grade')),
        df + 1,
      )
      expectClose(
        [...own.observed, ...own.expected, own.chiSquare, own.df, own.p],
        [...observed, ...expected, chisq, df, p],
      )
    }
  })

  it.each(['efron', 'breslow'])('Cox regression with %s ties, and its concordance', (ties) => {
    const { rows, columns, survival, reference } = gbsg2()
    const r = reference.cox.find((model) => model.ties === ties)
    const fit = fitCox(columns, survival, { ties })
    expectClose(
      r.terms.flatMap((_, j) => [fit.coefficients[j], fit.standardErrors[j], fit.pValues[j]]),
      r.terms.flatMap(({ coef, se, p }) => [coef, se, p]),
      1e-7,
    )
    expectClose(
      [fit.nullLogLikelihood, fit.logLikelihood, fit.likelihoodRatio, fit.wald, fit.score],
      [r.loglik_null, r.loglik, r.likelihood_ratio, r.wald, r.score],
      1e-7,
    )
    const risks = linearPredictor(columns, fit.coefficients, rows.length)
    expect(countPairs(survivalPairs(risks, survival))).toEqual({
      concordant: r.pairs.concordant,
      pairs: r.pairs.concordant + r.pairs.discordant,
    })
    expectClose(
      [concordanceIndex(risks, survival), concordanceError(risks, survival)],
      [r.c_index, r.c_index_se],
    )
  })

  it('the check of proportional hazards (cox.zph of survival 3.8)', () => {
    const { columns, survival } = gbsg2()
    const { terms, overall } = checkProportionalHazards(
      columns,
      survival,
      fitCox(columns, survival).coefficients,
    )
    expectClose(
      [...terms.map(({ chiSquare }) => chiSquare), overall.chiSquare, overall.p],
      [
        0.257814488084, 10.532922074074, 5.70575882218, 0.193291951815, 7.889028718289,
        0.934282395609, 4.316031594675, 5.810652801446, 22.125525752542, 0.00468856213897,
      ],
      1e-7,
    )
  })
})

describe.skipIf(noReferenceData)('scikit-survival 0.28 on GBSG2', () => {
  it('time-dependent AUC and Brier scores', () => {
    const { rows, survival } = gbsg2()
    // Times are made distinct, since conventions differ for an event and a censoring on one day.
    const outcome = {
      kind: 'survival',
      ...survival,
      days: rows.map(({ time }, i) => time + i / 1000),
    }
    const horizonsDays = [365, 730, 1095, 1825]
    const predictions = rows.map(({ pnodes }) => [
      pnodes,
      ...horizonsDays.map((day) => Math.exp((-(1 + pnodes / 5) * day) / 5000)),
    ])
    const patients = rows.map((_, i) => `P${i}`)
    const { horizons, integratedBrier } = scorePredictions(
      { patients, outcome },
      predictions,
      { horizonsDays, resamples: 10 },
      new Random(1),
    )
    expectClose(
      horizons.map(({ auc }) => auc.value),
      [0.7166823517280586, 0.672998066667146, 0.6940050535687619, 0.6535771843043552],
    )
    expectClose(
      [...horizons.map(({ brier }) => brier.value), integratedBrier],
      [
        0.07741545240750526, 0.1749297141459355, 0.20478573852172857, 0.22854410625867722,
        0.18734003859773954,
      ],
    )
  })
})
