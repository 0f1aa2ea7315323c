import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { parseHTML } from 'linkedom'
import { expect, test } from 'vitest'
import { recalibrate } from '../../../main/engine/model/recalibrate'
import { Random } from '../../../main/engine/statistics/random'
import { classes, survival } from '../../support/learning'
import { refusal } from '../../support/messages'
import { modelBench, survivalTable, syntheticRows } from '../../support/models'

const filesBeside = (path) =>
  readdirSync(dirname(path)).map((name) => readFileSync(join(dirname(path), name), 'utf8'))

test('the AUC is that of counting pairs, and a planted drift is found', async () => {
  const { train, predict, validate } = modelBench()
  const { modelPath } = await train(syntheticRows(200))
  const rows = syntheticRows(200, 2).map((row) => ({ ...row, f0: row.f0 + 2 }))
  const { validation } = await validate(modelPath, [
    ...rows,
    { ...rows[0], id: 'new', grade: 'NA' },
  ])
  const highs = (await predict(modelPath, rows)).cases.map(({ probabilities }) => probabilities[1])
  const [yes, no] = ['high', 'benign'].map((grade) =>
    highs.filter((_, n) => rows[n].grade === grade),
  )
  const wins = yes.flatMap((p) => no.filter((q) => p > q)).length
  expect(validation.headline).toMatchObject({
    metric: 'auc',
    value: expect.closeTo(wins / yes.length / no.length, 12),
  })
  expect(validation.cohort).toMatchObject({ patients: 200, leftOut: [{ samples: 1 }] })
  expect(validation.drift[0]).toMatchObject({
    training: { name: 'f0' },
    shift: expect.closeTo(2, 0),
  })
  expect(Math.abs(validation.drift[1].shift)).toBeLessThan(0.3)

  // The shift makes the model call too many high, which recalibration mends and the headline keeps.
  const offsetOf = ({ scores }) => scores.classes[1].calibration.offset
  expect(offsetOf(validation)).toBeLessThan(-0.2)
  expect(offsetOf(validation.recalibrated)).toBeCloseTo(0, 6)
})

test('a validation whose results cannot be written leaves the earlier report', async () => {
  const { train, validate, fresh } = modelBench()
  const { modelPath } = await train(syntheticRows(40))
  const outPath = fresh()
  mkdirSync(join(outPath, 'results.json'), { recursive: true })
  writeFileSync(join(outPath, 'report.html'), 'earlier')
  await expect(validate(modelPath, syntheticRows(40, 2), { outPath })).rejects.toThrow(
    /results.json/,
  )
  expect(readFileSync(join(outPath, 'report.html'), 'utf8')).toBe('earlier')
})

test('recalibration recovers a known slope and intercept', () => {
  const random = new Random(3)
  const scores = Array.from({ length: 4000 }, () => 2 * random.normal())
  const logistic = (x) => 1 / (1 + Math.exp(-x))
  const labels = scores.map((x) => Number(random.uniform() < logistic(0.5 * x - 1)))
  const probabilities = scores.map((x) => [logistic(-x), logistic(x)])
  expect(recalibrate(classes(labels), probabilities, [])).toMatchObject({
    slope: expect.closeTo(0.5, 1),
    intercepts: [0, expect.closeTo(-1, 0.7)],
  })
  expect(recalibrate(classes(scores.map((x) => Number(x > 0))), probabilities, [])).toBeNull()

  const days = scores.map((x) => (-100 * Math.log(1 - random.uniform())) / Math.exp(0.5 * x))
  const curves = scores.map((x) => [x, Math.exp(-Math.exp(x) / 10)])
  const { slope, predictions } = recalibrate(
    survival(
      days,
      days.map(() => 1),
    ),
    curves,
    [100],
  )
  expect(slope).toBeCloseTo(0.5, 1)
  expect(predictions[0][1]).toBeCloseTo(Math.exp(-Math.exp(0.5 * scores[0])), 1)
})

test.each([
  ['classes', {}, {}],
  ['survival', {}, survivalTable],
  ['a survival cut', { survivalCut: 400, models: [{ learner: { use: 'lda' } }] }, survivalTable],
])("a report on %s holds no patient's id, value or prediction", async (_, analysis, options) => {
  const { train, predict, validate } = modelBench()
  const { modelPath } = await train(syntheticRows(), analysis, options)
  const rows = syntheticRows(41, 2)
  const failing = { ...rows[0], id: 'CANARY', f0: '', f1: '', f2: '', age: '', sex: '' }
  const { reportPath, validation } = await validate(modelPath, [...rows, failing])
  expect(validation.headline.low).toBeGreaterThan(0.5)
  expect(validation.survivalGroups !== null).toBe(options === survivalTable)
  const { cases } = await predict(modelPath, rows)
  const secrets = [
    ...rows.flatMap(({ f0, f1, f2, age, days }) => [f0, f1, f2, age, days]),
    ...cases.flatMap(({ probabilities, risk }) => risk ?? probabilities),
  ]
  const text = filesBeside(reportPath).join()
  const stored = new Set(text.match(/\d+\.\d{5,}/g).map((own) => Number(own).toPrecision(13)))
  expect(text).not.toMatch(/CANARY|gyrus-test/)
  expect(secrets.filter((value) => stored.has(Math.abs(value).toPrecision(13)))).toEqual([])
})

test('hostile names stay text in the report and its figures', async () => {
  const { train, validate } = modelBench()
  const [name, grade] = ['f</text><script>x</script>', '"><img src=x onerror=y>']
  const hostile = (rows) =>
    rows.map(({ f0, ...row }) => ({ ...row, [name]: f0, grade: row.grade.replace('high', grade) }))
  const { modelPath } = await train(hostile(syntheticRows()))
  const { reportPath } = await validate(modelPath, hostile(syntheticRows(30, 2)))
  const { document } = parseHTML(readFileSync(reportPath, 'utf8'))
  expect(document.querySelectorAll('script, img, [onerror]')).toHaveLength(0)
  expect(document.querySelector('#figure-drift svg').textContent).toContain(name)
  expect(document.querySelector('#table-classes').textContent).toContain(grade)
})

test('another coding takes a mapping, and too few patients or the training table are pointed out', async () => {
  const { train, validate } = modelBench()
  const { modelPath } = await train(syntheticRows())
  const rows = syntheticRows(30, 2)
  const coded = rows.map(({ grade, ...row }) => ({ ...row, who: grade === 'high' ? 4 : 2 }))
  expect(await refusal(validate(modelPath, coded))).toMatch(/no "grade".*\[target/)
  expect(await refusal(validate(modelPath, coded, { target: 'who' }))).toMatch(/\[positive/)
  const mapped = await validate(modelPath, coded, { target: 'who', positive: ['4'] })
  expect(mapped.validation).toEqual((await validate(modelPath, rows)).validation)

  const few = ['high', 'benign'].flatMap((grade) =>
    rows.filter((row) => row.grade === grade).slice(0, 2),
  )
  await expect(validate(modelPath, few)).rejects.toThrow(/would describe individuals/)
  await expect(validate(modelPath, syntheticRows())).rejects.toThrow(/training patients: 60/)
})

test("training's statuses are not forced on patients whose own differ", async () => {
  const { train, validate } = modelBench()
  const rows = syntheticRows(30, 2)
  const events = rows.filter(({ died }) => died === 1).length
  const eventsOf = async (...args) => (await validate(...args)).validation.cohort.events
  const trainedWith = async (training, survival) =>
    (await train(training, {}, { target: undefined, survival })).modelPath

  const uncensored = await trainedWith(syntheticRows(), { time: 'days', allEvents: true })
  expect(await refusal(eventsOf(uncensored, rows))).toContain('[event] [allEvents=true]')
  expect(await eventsOf(uncensored, rows, { survival: { event: 'died' } })).toBe(events)
  expect(await eventsOf(uncensored, rows, { survival: { allEvents: true } })).toBe(30)

  const coded = (own, dead) => own.map((row) => ({ ...row, died: row.died ? dead : 3 - dead }))
  const twoIsDead = await trainedWith(coded(syntheticRows(), 2), {
    time: 'days',
    event: 'died',
    eventValues: ['2'],
  })
  expect(await eventsOf(twoIsDead, coded(rows, 2))).toBe(events)
  expect(await eventsOf(twoIsDead, coded(rows, 1), { survival: { censoredValues: ['2'] } })).toBe(
    events,
  )
})

test('three classes under other names are not sent to --positive, which takes two', async () => {
  const { train, validate } = modelBench()
  const graded = (grades) => syntheticRows().map((row, n) => ({ ...row, grade: grades[n % 3] }))
  const { modelPath } = await train(graded([2, 3, 4]))
  await expect(validate(modelPath, graded(['II', 'III', 'IV']))).rejects.toThrow(
    /II \(20\).*Write them as the model does/,
  )
})

test("training's codes do not reverse a plain 0 and 1", async () => {
  const { train, validate } = modelBench()
  const oneIsAlive = syntheticRows().map((row) => ({ ...row, died: row.died + 1 }))
  const survival = { time: 'days', event: 'died', censoredValues: ['1'] }
  const { modelPath } = await train(oneIsAlive, {}, { target: undefined, survival })
  expect(await refusal(validate(modelPath, syntheticRows(30, 2)))).toMatch(
    /opposite.*\[eventValues/,
  )
})

test("another site's times are taken to be in training's unit only if they are on its scale", async () => {
  const { train, validate } = modelBench()
  const timed = (rows, daysPerUnit) =>
    rows.map(({ days, ...row }) => ({ ...row, os: days / daysPerUnit }))
  const trainedIn = async (daysPerUnit, unit) => {
    const survival = { time: 'os', event: 'died', unit }
    const rows = timed(syntheticRows(), daysPerUnit)
    return (await train(rows, {}, { target: undefined, survival })).modelPath
  }
  const [inDays, inWeeks] = [1, 7].map((unit) => timed(syntheticRows(30, 2), unit))

  const ofWeeks = await trainedIn(7, 'weeks')
  expect(await refusal(validate(ofWeeks, inDays))).toMatch(/"os" in weeks.*\[unit/)
  const stated = await validate(ofWeeks, inDays, { survival: { unit: 'days' } })

  const inherited = await validate(ofWeeks, inWeeks)
  expect(inherited.validation.headline.value).toBeCloseTo(stated.validation.headline.value, 9)
  expect(await refusal(validate(ofWeeks, timed(syntheticRows(30, 2), 30.4)))).toMatch(/\[unit/)

  const ofDays = await trainedIn(1)
  expect(await refusal(validate(ofDays, inWeeks))).toMatch(/"os" in days.*\[unit/)
  const assumed = await validate(ofDays, inDays)
  expect(assumed.validation.headline.value).toBeCloseTo(stated.validation.headline.value, 9)
})

test('a class of all other values is asked about again, and a spelling is not', async () => {
  const { train, validate } = modelBench()
  const typed = (rows, mutations) =>
    rows.map((row, n) => ({ ...row, grade: row.grade === 'high' ? 'wildtype' : mutations[n % 2] }))
  const training = typed(syntheticRows(), ['R132H', 'R172K'])
  const { modelPath, text } = await train(training, {}, { negative: ['wildtype'], positive: ['*'] })
  expect(text).not.toContain('R172K')
  const rows = typed(syntheticRows(30, 2), ['R132H', 'R132C'])
  await expect(validate(modelPath, rows)).rejects.toThrow(/in no class: R132C \(\d+\), R132H/)
  const { validation } = await validate(modelPath, rows, { positive: ['R132*'] })
  expect(validation.cohort.patients).toBe(30)

  const first = rows.findIndex(({ grade }) => grade === 'wildtype')
  const respelt = rows.with(first, { ...rows[first], grade: 'Wild-type' })
  const again = await validate(modelPath, respelt, { positive: ['*'] })
  expect(again.validation.headline).toEqual(validation.headline)
})
