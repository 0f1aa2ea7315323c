import fc from 'fast-check'
import { expect, test } from 'vitest'
import {
  dateOrdersOf,
  isSameVisit,
  looksLikeVisit,
  orderVisits,
  readVisit,
} from '../../../main/engine/cohort/visit'

const inOrder = (names) => orderVisits(names, (name) => readVisit(name, dateOrdersOf(names)))

test.each([
  'screening, preop, intraop, post-op, pre-RT, post RT, FU, FU2, follow-up 10',
  'baseline, post, followup',
  'day -7, week-0, day-10, 1.5 months, 3m, M6, 1y',
  'Pre-operative, postop, postop 3m, 6 months',
  'baseline, FU007d, FU016d',
  'ses-pre, ses-post',
  'Pre-op 3T, early postop imaging, follow-up at home',
  'preop, anything else',
  'ses-01, ses-02, ses-10',
  '11, 21',
  '000, 001, 100',
  'T0, T1, T2',
  'cycle 2, cycle 10',
  'first visit, 2nd visit, visit III',
  '15.02.2020, 03.11.2020, 20.03.2021',
  '2020-02-15, 20201103, 2021_03_20',
  'präoperativ, postoperativ, Verlauf 1',
  'avant chirurgie, après chirurgie, 3 mois',
  'prequirúrgico, postoperatorio, seguimiento',
  'до операции, после операции',
  '术前, 术后, 术后3个月, 随访',
  '수술 전, 수술 후',
])('%s is the order of these visits, however they are given', (list) => {
  const names = list.split(', ')
  const shuffled = fc.shuffledSubarray(names, { minLength: names.length })
  fc.assert(
    fc.property(shuffled, (given) => {
      expect(inOrder(given)).toEqual({ ordered: names, open: null })
    }),
    { seed: 1, numRuns: 20 },
  )
})

test.each([
  ['beta', 'alpha'],
  ['recurrence', 'follow-up'],
  ['visit 2', '3 months'],
  ['03-11-2020', '04-02-2020'],
])('the order of %s and %s is open, so the given one stands', (...names) => {
  for (const given of [names, names.toReversed()])
    expect(inOrder(given)).toEqual({ ordered: given, open: given })
})

test('spellings of one visit are known, and different visits are kept apart', () => {
  const visits = [
    ['preop', 'Pre-Op', 'pre_operative', 'ses-preop', 'preop MRI', '術前'],
    ['postop', 'PostSurgery'],
    ['baseline', 'BL', ''],
    ['FU2', 'follow-up 02', 'F/U 2'],
    ['FU1'],
    ['3m', 'month 3', '3 Monate'],
    ['3w'],
    ['ses-02', 'Visit 2', 'V2', '2'],
    ['2020-02-15', '20200215'],
    ['2020-02-16'],
    ['left'],
    ['right'],
  ]
  for (const own of visits) {
    for (const other of visits.flat())
      expect(isSameVisit(own[0], other), `${own[0]}, ${other}`).toBe(own.includes(other))
  }
})

test('a word is told from a visit', () => {
  const visits = ['pre', 'post', 'FU2', 'day30', '3m', 'ses-02', 'v2', 'tp1', '20200215', '术后']
  const others = ['', '11', 't1', 'flair', 'P01', 'HGG', 'scan', 'prefrontal', 'posterior', 'II']
  expect([...visits, ...others].filter(looksLikeVisit)).toEqual(visits)
})
