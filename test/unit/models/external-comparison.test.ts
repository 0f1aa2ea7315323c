import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { summariseColumn } from '../../../main/engine/model/distribution'
import { acquisitionWarnings } from '../../../main/engine/model/external-validation'
import { auc } from '../../../main/engine/statistics/auc'
import { Random } from '../../../main/engine/statistics/random'
import { refusal } from '../../support/messages'
import { modelBench, survivalTable, syntheticRows } from '../../support/models'

const withVolume = (rows) => rows.map((row, n) => ({ ...row, size: 1000 + ((37 * n) % 101) }))
const aucOf = (rows, scoreOf) =>
  auc(
    rows.map(scoreOf),
    rows.map(({ grade }) => Number(grade === 'high')),
  )
const named = (list, wanted) => list.find(({ name }) => name === wanted)

test('the baselines come from the model file, and are scored on the new patients', async () => {
  const { train, validate } = modelBench()
  const { modelPath } = await train(
    withVolume(syntheticRows(200)),
    {},
    { covariates: ['age'], volume: 'size' },
  )
  const rows = withVolume(syntheticRows(200, 2)).map(({ site, ...row }) => row)
  const { validation, reportPath } = await validate(modelPath, rows, { subgroups: ['sex'] })
  const { baselines, headline, addedValue, reference, subgroups, characteristics } = validation
  expect(baselines.map(({ name }) => name)).toEqual([
    'no information',
    'clinical only',
    'volume only',
    'reference',
  ])
  // A regression on age alone ranks the patients by their age.
  const byAge = aucOf(rows, ({ age }) => age)
  expect(baselines[1].value).toBeCloseTo(byAge, 12)
  expect(baselines[1].gain.difference.value).toBeCloseTo(headline.value - byAge, 12)
  expect([addedValue, reference.variables]).toEqual(['adds', ['age', 'tumour volume']])

  const women = rows.filter(({ sex }) => sex === 'F')
  expect(subgroups.map(({ name, patients }) => [name, patients])).toEqual([
    ['F', women.length],
    ['M', 200 - women.length],
  ])
  expect(subgroups[0].gain.difference.low).toBeGreaterThan(0)
  expect(named(characteristics, 'age').external.moments.mean).toBeCloseTo(
    rows.reduce((total, { age }) => total + age, 0) / 200,
    0,
  )
  const report = readFileSync(reportPath, 'utf8')
  for (const title of ['The gain over each baseline', 'Each subgroup', 'in training and here'])
    expect(report).toContain(title)
  expect(await refusal(validate(modelPath, rows, { subgroups: ['age'] }))).toMatch(/at most 12/)
})

test('a good score is not added value where the features have lost their meaning', async () => {
  const { train, validate } = modelBench()
  const { modelPath } = await train(syntheticRows(200), {}, survivalTable)
  const random = new Random(1)
  const rows = syntheticRows(200, 2).map((row) => ({
    ...row,
    days: 400 * Math.exp((60 - row.age) / 5 + random.normal() / 4),
  }))
  const { headline, addedValue, verdict } = (await validate(modelPath, rows)).validation
  expect(headline.low).toBeGreaterThan(0.5)
  expect(addedValue).toBe('unproven')
  expect(verdict).toMatch(/^There is no evidence that the features add to .* age and sex/)
})

test("an offset between the new sites is not the features' merit", async () => {
  const { train, validate } = modelBench()
  const { modelPath } = await train(syntheticRows(100), {}, { covariates: [] })
  const rows = syntheticRows(200, 3).map((row, n) => {
    const isNorth = row.site === 'North'
    return {
      ...row,
      f0: row.f0 + 5 * Number(isNorth),
      grade: isNorth === n % 10 > 1 ? 'high' : 'benign',
    }
  })
  const { headline, addedValue, sites } = (await validate(modelPath, rows)).validation
  expect([headline.low > 0.6, sites.within.low < 0.5, addedValue]).toEqual([true, true, 'unproven'])
})

test('columns can be mapped, and a reference that lacks one is not stood in for', async () => {
  const { train, validate, predict } = modelBench()
  const { modelPath } = await train(withVolume(syntheticRows(200)), {}, { volume: 'size' })
  const rows = withVolume(syntheticRows(100, 2))
  const renamed = rows.map(({ age, size, ...row }) => ({ ...row, 'Age, years': age, cc: size }))
  expect(await refusal(validate(modelPath, renamed))).toMatch(/lacks 1 .*: age\..*columnNames/s)

  const age = { model: 'age', here: 'Age, years' }
  const partly = (await validate(modelPath, renamed, { columnNames: [age] })).validation
  expect(partly).toMatchObject({ addedValue: 'unproven', reference: null })
  expect(partly.warnings[0]).toContain('reads size')

  const columnNames = [age, { model: 'size', here: 'cc' }]
  const whole = (await validate(modelPath, renamed, { columnNames })).validation
  expect(whole).toEqual((await validate(modelPath, rows)).validation)
  expect((await predict(modelPath, renamed, { columnNames })).cases).toEqual(
    (await predict(modelPath, rows)).cases,
  )
  expect(await refusal(predict(modelPath, rows, { columnNames }))).toMatch(/no column "Age, years"/)
})

test('a voxel size is pointed out where it differs, even if it never varied in training', () => {
  const patients = ['a', 'b', 'c', 'd', 'e']
  const compared = (name, ...sizes) => {
    const [training, external] = sizes.map((mm) =>
      summariseColumn({ name, values: new Float64Array(5).fill(mm) }, patients),
    )
    return { name, training, external }
  }
  expect(
    acquisitionWarnings([compared('pixel size', 1, 1.05), compared('slice spacing', 1, 5)]),
  ).toEqual([expect.stringMatching(/On average, slice spacing is 5 here and was 1 in training\.$/)])
})
