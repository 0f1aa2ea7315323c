import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { predictModel } from '../../../main/engine/validation/fitting/final-model'
import { categoriesAmong, matchNames } from '../../../main/formats/model/columns'
import { readTable } from '../../../main/formats/table'
import { refusal } from '../../support/messages'
import { modelBench, survivalTable, syntheticRows } from '../../support/models'
import { csvOf } from '../../support/synthetic-scans'

const without = (rows, key) => rows.map(({ [key]: _, ...row }) => row)

test('the file predicts what the fitted model does, with columns found by name', async () => {
  const { train, predict } = modelBench()
  const rows = syntheticRows()
  const { modelPath, model, data } = await train(rows)
  const { table } = await predict(modelPath, rows)
  expect(table.header).toEqual(['id', 'prediction', 'probability_benign', 'probability_high'])
  expect(table.rows).toEqual(
    predictModel(model, data.dataset).predictions.map((p, n) => [
      rows[n].id,
      p[1] > model.threshold.value ? 'high' : 'benign',
      ...p,
    ]),
  )
  const reversed = rows.map(({ id, f0, f1, f2, age, sex }) => ({
    SEX: sex.toLowerCase(),
    Age: age,
    f2,
    f1,
    F0: f0,
    ID: id,
  }))
  const awkward = `Our patients\n\n${csvOf(reversed).replaceAll(',', ';').replaceAll('.', ',')}`
  expect((await predict(modelPath, awkward)).table.rows).toEqual(table.rows)
  expect((await predict(modelPath, [rows[7]])).table.rows).toEqual([table.rows[7]])
})

test('a name stands for another only where no other column could be meant', () => {
  expect(matchNames(['log-sigma-1.0', 'log-sigma-2.0'], ['log.sigma.1.0', 'log-sigma-20'])).toEqual(
    ['log.sigma.1.0', undefined],
  )
  expect(matchNames(['a', 'A', 'b'], ['a', 'B', 'b_'])).toEqual(['a', undefined, 'B'])
})

test('a column that is absent, repeated or not numbers is refused by name', async () => {
  const { train, predict, invoke, file } = modelBench()
  const rows = syntheticRows()
  const { modelPath } = await train(rows)
  await expect(predict(modelPath, without(rows, 'f1'))).rejects.toThrow(
    /lacks 1 of the 5 columns.*f1/,
  )
  await expect(predict(modelPath, csvOf(rows).replace('site', 'f0'))).rejects.toThrow(
    /more than one column named "f0"/,
  )
  await expect(predict(modelPath, rows.with(3, { ...rows[3], f0: '5.o' }))).rejects.toThrow(
    /"f0" of CANARY1x3 is "5.o"/,
  )
  const inputPath = file(rows)
  for (const outPath of [inputPath, modelPath])
    await expect(invoke('models.predict', { modelPath, inputPath, outPath })).rejects.toThrow(
      /also an input/,
    )
})

test('gaps, extremes and unknown categories are flagged, and an empty row keeps its place', async () => {
  const { train, predict, tasks } = modelBench()
  const { modelPath } = await train(syntheticRows())
  const typical = { id: '007', f0: 5, f1: 0, f2: 1, age: 60, sex: 'M' }
  const changes = [
    {},
    { f0: 50 },
    { sex: 'X' },
    { f1: 'NA' },
    { f0: '', f1: '', f2: '', age: '', sex: '' },
  ]
  const { cases, table, notes } = await predict(
    modelPath,
    changes.map((own) => ({ ...typical, ...own })),
    { details: true },
  )
  expect(cases.map(({ outside, missing }) => [outside, missing])).toEqual([
    [[], 0],
    [['f0'], 0],
    [['sex'], 0],
    [[], 1],
    [[], 0],
  ])
  expect(cases[1].drivers[0]).toEqual({ name: 'f0', share: expect.closeTo(1, 1) })
  expect(notes.join()).toMatch(/"sex" is none of M, F/)
  expect(table.rows[4].slice(0, 4)).toEqual(['007', null, null, null])
  expect(tasks.list().at(-1).failures).toEqual([
    { subject: '007', message: expect.stringMatching(/No value/) },
  ])
  // An unknown category has the average effect of the known ones.
  const [women] = (await predict(modelPath, [{ ...typical, sex: 'F' }])).cases
  const chances = [cases[0], cases[2], women].map(({ probabilities }) => probabilities[1])
  expect(chances[1]).toBeGreaterThan(chances[0])
  expect(chances[1]).toBeLessThan(chances[2])
})

test("a categorical variable drives a prediction once, under the patient's own category", async () => {
  const { train, predict } = modelBench()
  const rows = syntheticRows().map((row, n) => ({ ...row, sex: ['M', 'F', 'M', 'other'][n % 4] }))
  const { modelPath } = await train(rows.map((row, n) => (n % 7 ? row : { ...row, age: '' })))
  const typical = { f0: 5, f1: 0, f2: 1 }
  const patients = ['M', 'F', '', 'X'].map((sex, id) => ({
    id,
    ...typical,
    sex,
    age: id ? 70 : '',
  }))
  const { cases } = await predict(modelPath, patients, { details: true })
  const namesLike = (pattern) =>
    cases.map(({ drivers }) => drivers.map(({ name }) => name).filter((name) => pattern.test(name)))
  expect(namesLike(/sex/)).toEqual([['sex=M'], ['sex=F'], ['sex=missing'], ['sex=any other level']])
  expect(namesLike(/age/)).toEqual([['age=missing'], ['age'], ['age'], ['age']])
  for (const { drivers } of cases)
    expect(drivers.reduce((sum, { share }) => sum + Math.abs(share), 0)).toBeCloseTo(1)
})

test('an input that no patient has is refused, unless training lacked it as often', async () => {
  const { train, predict, validate } = modelBench()
  const { modelPath } = await train(
    syntheticRows().map((row, n) => ({ ...row, f2: n % 2 ? row.f2 : '' })),
  )
  const blank = (count, name) => syntheticRows(count, 2).map((row) => ({ ...row, [name]: 'NA' }))
  for (const name of ['f0', 'age', 'sex']) {
    await expect(predict(modelPath, blank(2, name))).rejects.toThrow(
      `none of the 2 patients has a value for 1 of the model's 5 inputs: ${name}.`,
    )
  }
  await expect(validate(modelPath, blank(20, 'f0'))).rejects.toThrow(/inputs: f0\./)
  const missing = async (rows) => (await predict(modelPath, rows)).cases.map((own) => own.missing)
  expect(await missing(blank(1, 'f0'))).toEqual([1])
  expect(await missing(blank(3, 'f2'))).toEqual([1, 1, 1])
  await expect(missing(blank(20, 'f2'))).rejects.toThrow(/inputs: f2\./)
})

test('a site that ComBat never saw takes an explicit choice', async () => {
  const { train, predict } = modelBench()
  const analysis = { models: [{ steps: [{ use: 'combat' }], learner: { use: 'lda' } }] }
  const { modelPath } = await train(syntheticRows(), analysis, { site: 'site' })
  const rows = syntheticRows(20, 2)
  const at = (site, shift = 0) => rows.map((row) => ({ ...row, site, f0: row.f0 + shift }))
  const highs = async (...args) =>
    (await predict(modelPath, ...args)).cases.map((own) => own.probabilities[1])
  expect(await refusal(highs(at('East')))).toMatch(/never saw East.*\[newSite=leave]/)
  expect(await refusal(highs(without(rows, 'site')))).toMatch(/\[site]/)
  expect(await highs(at('NORTH'))).toEqual(await highs(at('North')))
  const estimated = await highs(at('East'), { newSite: 'estimate' })
  expect(await highs(at('East', 7), { newSite: 'estimate' })).toEqual(
    estimated.map((p) => expect.closeTo(p, 9)),
  )
  expect(await highs(without(rows, 'site'), { newSite: 'leave' })).toEqual(
    await highs(at('East'), { newSite: 'leave' }),
  )
  expect(
    (await predict(modelPath, rows.with(0, { ...rows[0], site: '' }))).cases[0].failure,
  ).toMatch(/No site/)
})

test('a survival model gives a risk, and with details a curve that falls faster with it', async () => {
  const { train, predict } = modelBench()
  const { modelPath } = await train(syntheticRows(), {}, survivalTable)
  const rows = syntheticRows(10, 2)
  expect((await predict(modelPath, rows)).table.header).toEqual(['id', 'risk'])
  const { cases, curveDays } = await predict(modelPath, rows, { details: true })
  for (const { survival } of cases) {
    expect([survival[0], survival.length]).toEqual([1, curveDays.length])
    expect(survival).toEqual(survival.toSorted((a, b) => b - a))
  }
  const later = cases.toSorted((a, b) => a.risk - b.risk).map(({ survival }) => survival[10])
  expect(later).toEqual(later.toSorted((a, b) => b - a))
})

test('hostile ids and column names stay text in CSV and XLSX', async () => {
  const { train, predict, fresh } = modelBench()
  const [id, name] = ['=HYPERLINK("x"),<b>', '=f<img src=x>']
  const rows = syntheticRows().map(({ f0, ...row }, n) => ({ ...row, id: id + n, [name]: f0 }))
  const { modelPath } = await train(rows, {}, { features: [name] })
  for (const outPath of [fresh('.csv'), fresh('.xlsx')]) {
    await predict(modelPath, rows, { details: true, outPath })
    const { columns } = await readTable(outPath)
    expect(columns[0].texts).toEqual(rows.map((row) => row.id))
    expect(columns.find((column) => column.name === 'drivers').texts[0]).toContain(name)
    if (outPath.endsWith('.csv')) expect(readFileSync(outPath, 'utf8')).not.toMatch(/(^|,)"?=/m)
  }
})

test('a joined table supplies what the first lacks, and another coding of a category is refused', async () => {
  const { train, predict, validate, file } = modelBench()
  const { modelPath } = await train(syntheticRows())
  const rows = syntheticRows(20, 2)
  const features = rows.map(({ id, f0, f1, f2 }) => ({ id, f0, f1, f2 }))
  const clinical = rows.map(({ id, age, sex, grade }) => ({ code: id, age, sex, grade })).reverse()
  const joined = { joinPaths: [file(clinical)], joinId: 'code' }
  expect((await predict(modelPath, features, joined)).table).toEqual(
    (await predict(modelPath, rows)).table,
  )
  expect((await validate(modelPath, features, joined)).validation.cohort.patients).toBe(20)
  const spelt = rows.map((row) => ({ ...row, sex: row.sex === 'M' ? 'Male' : 'Female' }))
  await expect(predict(modelPath, spelt)).rejects.toThrow(/"sex" holds.*Male.*knows M, F/)
  const women = spelt.filter(({ sex }) => sex === 'Female')
  await expect(predict(modelPath, women)).rejects.toThrow(/"sex" holds Female.*knows M, F/)
  expect((await predict(modelPath, women.slice(0, 1))).cases[0].outside).toContain('sex')
})

test('a minus with no plus beside it is the category that the model knows', () => {
  const column = { name: 'idh', type: 'empty', texts: ['-', 'NA'], numbers: null }
  expect(categoriesAmong(['+', '-'], column)).toEqual(['-', null])
  expect(categoriesAmong(['F', 'M'], column)).toEqual([null, null])
})
