import { expect, test } from 'vitest'
import { range } from '../../../main/engine/learning/vectors'
import { Random } from '../../../main/engine/statistics/random'
import { traineeRows, traineesOf } from '../../../main/formats/model/trainees'

const [trained, rowCount] = [100, 200]

/** Fingerprints the first half of a synthetic table, and looks for it in the whole, saved again. */
function recognised(features, valueOf, saved = String) {
  const random = new Random(3)
  const columns = range(features).map((j) => ({
    name: `x${j}`,
    role: 'feature',
    values: Float64Array.from(range(rowCount), () => valueOf(random, j)),
  }))
  const names = range(trained).map(String)
  const training = columns.map((own) => ({ ...own, values: own.values.slice(0, trained) }))
  const dataset = { columns: training, patients: names, samples: names }
  const table = {
    rowCount,
    columns: columns.map(({ name, values }) => ({
      name,
      numbers: values.map((value) => Number(saved(value))),
    })),
  }
  return traineeRows(traineesOf(dataset, [], []), table)
}

const ofManySizes = (random, j) => random.normal() * 10 ** ((j % 5) - 2)
const ofOneSize = (random) => 5 + random.normal()

test.each([
  ['two decimals', 60, ofManySizes, (value) => value.toFixed(2)],
  ['three decimals', 40, ofOneSize, (value) => value.toFixed(3)],
  ['four digits', 60, ofManySizes, (value) => value.toPrecision(4)],
  ['four decimals, of four features', 4, ofOneSize, (value) => value.toFixed(4)],
  ['the same whole numbers', 12, (random) => random.integer(50), String],
])('trainees are known in a table with %s', (_, features, valueOf, saved) => {
  expect(recognised(features, valueOf, saved)).toEqual({ rows: range(trained), isSure: true })
})

test('a table that was rounded too far is not called free of trainees', () => {
  expect(recognised(40, ofOneSize, (value) => value.toFixed(1)).isSure).toBe(false)
})

test('strangers who share a few whole numbers with a trainee are not left out', () => {
  const whole = (random) => Math.round(50 + 4 * random.normal())
  expect(recognised(3, whole)).toEqual({ rows: [], isSure: false })
})
