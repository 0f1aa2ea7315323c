import { expect, test } from 'vitest'
import { responsesOf } from '../../../main/engine/tumour/response'

/** A lesion at a place, with its two diameters in mm and its volume in ml. */
const at = (place, longestMm, perpendicularMm, volumeMl) => ({
  ...{ longestMm, perpendicularMm, volumeMl },
  slices: 3,
  cells: [place].flat(),
})
const responses = (visits, minor = false) =>
  responsesOf(
    visits.map((lesions) => ({
      lesions,
      volumeMl: lesions.reduce((sum, own) => sum + own.volumeMl, 0),
    })),
    minor,
  )
const judged = (...visits) =>
  responses(visits)
    .slice(1)
    .map(({ volume, diameters }) => `${volume.category} ${diameters.category}`)

const baseline = [at(1, 40, 20, 10)]

test.each([
  [at(1, 50, 20, 14), 'PD PD'],
  [at(1, 49.99, 20, 13.99), 'SD SD'],
  [at(1, 50, 20, 13.99), 'SD PD'],
  [at(1, 20, 20, 3.5), 'PR PR'],
  [at(1, 20.01, 20, 3.51), 'SD SD'],
  [at(1, 5, 5, 0.2), 'PR PR'],
])('%j is %s by volume and by diameters', (lesion, expected) => {
  expect(judged(baseline, [lesion])).toEqual([expected])
})

test('a minor response is only for those who ask for it', () => {
  const categoryOf = (lesion, minor) => {
    const { volume, diameters } = responses([baseline, [lesion]], minor)[1]
    return `${volume.category} ${diameters.category}`
  }
  expect(categoryOf(at(1, 30, 20, 6), true)).toBe('MR MR')
  expect(categoryOf(at(1, 30.01, 20, 6.01), true)).toBe('SD SD')
  expect(categoryOf(at(1, 30, 20, 6), false)).toBe('SD SD')
})

test('response is judged from the baseline, and progression from the nadir', () => {
  const visits = [baseline, [at(1, 16, 10, 1)], [at(1, 19, 10, 1.3)], [at(1, 20, 10, 1.4)]]
  expect(judged(...visits)).toEqual(['PR PR', 'PR PR', 'PD PD'])
  expect(responses(visits)[3].volume).toMatchObject({
    fromBaselinePercent: -86,
    fromNadirPercent: 40,
  })
})

test('a tumour that has gone is a complete response, until it is measurable again', () => {
  expect(judged(baseline, [], [at(1, 12, 10, 0.6)])).toEqual(['CR CR', 'PD PD'])
  expect(judged(baseline, [], [at(1, 8, 7, 0.2)])).toEqual(['CR CR', 'SD SD'])
  const withSpeck = responsesOf(
    [
      { lesions: baseline, volumeMl: 10 },
      { lesions: [], volumeMl: 0.01 },
    ],
    false,
  )
  expect(withSpeck[1].volume.category).toBe('PR')
})

test('a new lesion is progression once it is measurable, and rules out a response before that', () => {
  const shrunk = at(1, 15, 10, 1)
  const visits = [baseline, [shrunk, at(2, 12, 9.9, 0.5)], [shrunk, at(2, 10, 10, 0.5)]]
  expect(judged(...visits)).toEqual(['SD SD', 'PD PD'])
  expect(responses(visits).map(({ newLesions }) => newLesions)).toEqual([0, 1, 0])
  expect(judged(baseline, [shrunk, { ...at(2, 15, 15, 1), slices: 1 }])).toEqual(['SD SD'])
})

test('lesions that split or merge are not new', () => {
  const split = responses([[at([1, 2], 40, 20, 10)], [at(1, 12, 10, 1), at(2, 12, 10, 1)]])[1]
  expect(split).toMatchObject({ newLesions: 0, volume: { size: 2, category: 'PR' } })
  expect(judged([at(1, 20, 20, 5), at(2, 20, 20, 5)], [at([1, 2], 42, 20, 11)])).toEqual(['SD SD'])
})

test('the three largest measurable lesions are the targets, and another counts once it clearly grows', () => {
  const targets = [1, 2, 3].map((place) => at(place, 20, 20, 4))
  const first = [...targets, at(4, 12, 12, 1), at(5, 6, 6, 0.2)]
  expect(responses([first])[0].diameters.size).toBe(1200)
  expect(judged(first, [...targets, at(4, 13, 13, 1.3), at(5, 10.9, 10.9, 9)])).toEqual(['SD SD'])
  expect(judged(first, [...targets, at(4, 12, 12, 1), at(5, 20, 15, 4.8)])).toEqual(['PD PD'])
  expect(judged(first, [...targets, at(4, 24, 20, 6.2), at(5, 6, 6, 0.2)])).toEqual(['PD PD'])
})

test('with nothing measurable at the baseline, the best response is stable disease', () => {
  const small = [at(1, 8, 8, 0.3)]
  expect(judged(small, [])).toEqual(['SD SD'])
  expect(judged(small, [at(1, 12, 12, 0.9)], [at(1, 13, 13, 1.2)])).toEqual(['SD SD', 'PD PD'])
  expect(judged([], [at(1, 10, 10, 0.5)])).toEqual(['PD PD'])
})
