import { expect, test } from 'vitest'
import { takePredictors, takeRows } from '../../../main/engine/learning/dataset'
import { fittedPipeline } from '../../../main/engine/learning/fitted'
import { transformPipeline } from '../../../main/engine/learning/model-inputs'
import { predictPipeline } from '../../../main/engine/learning/predict'
import { moments, range } from '../../../main/engine/learning/vectors'
import { classes, column, datasetOf, fit, largestGap } from '../../support/learning'
import peer from './combat-peer.json'

const data = {
  ...datasetOf(
    [
      ...peer.features.map((values, j) => column(`f${j}`, values)),
      column('age', peer.age, 'covariate'),
      { ...column('sex', peer.sex, 'covariate'), levels: ['F', 'M'] },
    ],
    classes(peer.sites.map((_, row) => row % 2)),
  ),
  sites: peer.sites,
}
const [siteA, otherSites] = [takeRows(data, range(12)), takePredictors(data, range(36).slice(12))]

const fitted = (training, params) =>
  fit(training, {
    steps: [
      { use: 'combat', ...params },
      { use: 'scale', method: 'none' },
    ],
    learner: { use: 'naive-bayes' },
  })

const harmonised = (pipeline, rows) =>
  transformPipeline(pipeline, rows)
    .columns.slice(0, 3)
    .flatMap(({ values }) => [...values])

const withFeatures = (rows, change) => ({
  ...rows,
  columns: rows.columns.map((own) =>
    own.role === 'feature' ? { ...own, values: own.values.map(change) } : own,
  ),
})

test('agrees with neuroCombat, with a numeric and a categorical covariate', () => {
  // neuroCombat stops iterating its priors at a change of 1e-4.
  expect(largestGap(harmonised(fitted(data, {}), data), peer.empiricalBayes.flat())).toBeLessThan(
    1e-4,
  )
  const plain = fitted(data, { empiricalBayes: false })
  expect(largestGap(harmonised(plain, data), peer.plain.flat())).toBeLessThan(1e-5)
})

test.each([1, 40, 1e-3])(
  "brings new sites, in units %s times training's, to where neuroCombat's reference site does",
  (unit) => {
    const pipeline = fitted(siteA, { newSite: 'estimate' })
    const found = harmonised(
      pipeline,
      withFeatures(otherSites, (value) => unit * value + 7),
    )
    expect(
      largestGap(
        found,
        peer.towardsA.flatMap((values) => values.slice(12)),
      ),
    ).toBeLessThan(1e-5)
  },
)

test('a feature that is constant at the new site takes the value that its covariates expect', () => {
  const found = harmonised(
    fitted(siteA, { newSite: 'estimate' }),
    withFeatures(otherSites, () => 0.1),
  )
  const expected = range(24).map((row) => 5 + 0.05 * peer.age[row + 12] - 0.7 * peer.sex[row + 12])
  expect(largestGap(found.slice(0, 24), expected)).toBeLessThan(1e-5)
})

test('a model of the first release keeps its estimate of a new site, and says that it may be wrong', () => {
  const text = JSON.stringify(fitted(siteA, { newSite: 'estimate' }))
  const older = fittedPipeline.parse(JSON.parse(text.replace('"inOwnUnits":true,', '')))
  const siteB = withFeatures(takePredictors(otherSites, range(12)), (value) => 40 * value)
  const expected = range(12).map((row) => 5 + 0.05 * peer.age[row + 12] - 0.7 * peer.sex[row + 12])
  const residuals = siteB.columns[0].values.map((value, row) => value - expected[row])
  const { mean, sd } = moments(residuals)
  const pooled = older.transforms.find(({ kind }) => kind === 'harmonise').columns[0].sd
  const byHand = expected.map((own, row) => own + ((residuals[row] - mean) * pooled) / sd)
  expect(largestGap(harmonised(older, siteB).slice(0, 12), byHand)).toBeLessThan(1e-5)
  expect(predictPipeline(older, siteB).notes.join()).toContain('Train the model again')
})
