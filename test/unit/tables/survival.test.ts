import { expect, test } from 'vitest'
import { parseTable } from '../../../main/formats/table/read'
import { textMemoryOf } from '../../../main/formats/table/text-memory'
import { previewSurvival, readSurvival } from '../../../main/formats/table/survival'
import { refusal } from '../../support/messages'

const tableOf = (...lines) => parseTable('t.csv', textMemoryOf(Buffer.from(lines.join('\n'))))

async function read(lines, columns) {
  const { days, events } = readSurvival(await tableOf(...lines), columns)
  return Array.from(days, (value, row) => (Number.isNaN(value) ? null : [value, events[row]]))
}

const statuses = (name, yes, no) => [`days,${name}`, `10,${yes}`, `20,${no}`]
const both = [
  [10, 1],
  [20, 0],
]

test.each([
  ['1', '0'],
  ['1.0', '0.0'],
  ['DECEASED', 'LIVING'],
  ['1:DECEASED', '0:LIVING'],
  ['Yes', 'no'],
  ['TRUE', 'FALSE'],
  ['Recurred/Progressed', 'DiseaseFree'],
])('events as %s and %s', async (yes, no) => {
  expect(await read(statuses('status', yes, no), { time: 'days', event: 'status' })).toEqual(both)
})

test.each([
  ['status', '2', '1'],
  ['status', 'tot', 'lebt'],
  ['censored', '0', '1'],
  ['alive', 'no', 'yes'],
  ['0-dead 1-alive', '0', '1'],
])('in "%s", %s and %s are for the user to explain', async (event, yes, no) => {
  await expect(read(statuses(event, yes, no), { time: 'days', event })).rejects.toThrow(
    'Say what each means',
  )
  expect(await read(statuses(event, yes, no), { time: 'days', event, eventValues: [yes] })).toEqual(
    both,
  )
})

test('the coding is shown with counts, and dropped rows are counted', async () => {
  const table = await tableOf(
    'days,status',
    '1,Dead',
    '2,dead',
    '3,Alive',
    'NA,Alive',
    '5,Not Available',
  )
  expect(previewSurvival(table, { time: 'days', event: 'status' }).summary).toMatchObject({
    coding: [
      { value: 'Alive', meaning: 'censored', count: 2 },
      { value: 'Dead', meaning: 'event', count: 2 },
    ],
    events: 2,
    censored: 1,
    dropped: 2,
  })
})

test('censoring is read from the cell or from a second column', async () => {
  expect(await read(['days', '289', 'ALIVE (361 days later)', '40+'], { time: 'days' })).toEqual([
    [289, 1],
    [361, 0],
    [40, 0],
  ])
  expect(
    await read(['days,seen', '10,NA', 'NA,20', 'NA,NA'], { time: 'days', censoredTime: 'seen' }),
  ).toEqual([...both, null])
})

test('times alone are events only when the user says so', async () => {
  expect(await refusal(read(['days', '10'], { time: 'days' }))).toContain('[allEvents=true]')
  expect(await read(['days', '10'], { time: 'days', allEvents: true })).toEqual([[10, 1]])
})

test.each([
  ['OS (Months)', 365.25],
  ['os_weeks', 84],
  ['SurvivalYears', 4383],
])('the unit of %s', async (time, days) => {
  expect(await read([time, '12'], { time, allEvents: true })).toEqual([[days, 1]])
})

test('a unit that no name gives is asked for', async () => {
  const { summary } = previewSurvival(await tableOf('OS', '12'), { time: 'OS', allEvents: true })
  expect(summary.questions.map(({ remedies }) => remedies[0].setting)).toEqual(['unit'])
})

const dates = { start: 'a', end: 'b', allEvents: true }

test.each([
  '2011-04-03,2012-04-13',
  '03/04/2011,13/04/2012',
  '4/3/11,4/13/12',
  '3 Apr 2011,"April 13th, 2012"',
  '13.04.2011 08:00,20120423',
])('the days between %s', async (row) => {
  expect(await read(['a,b', row], dates)).toEqual([[376, 1]])
})

test('an open date order is asked for', async () => {
  const lines = ['a,b', '03/04/2011,03/06/2011']
  expect(await refusal(read(lines, dates))).toContain('[dateOrder]')
  expect(await read(lines, { ...dates, dateOrder: 'dmy' })).toEqual([[61, 1]])
  expect(await read(lines, { ...dates, dateOrder: 'mdy' })).toEqual([[2, 1]])
})

test.each([
  [['a,b', '2012-01-01,2011-01-01'], dates, 'row 2, column "b": this date is before'],
  [['a,b', '2011-02-30,2012-01-01'], dates, 'not a date'],
  [['a,b', '13/01/2011,01/13/2012'], dates, 'some the month'],
  [['days', '-3'], { time: 'days', allEvents: true }, 'negative'],
  [['days', 'long'], { time: 'days', allEvents: true }, '"long" is not a time'],
  [['days,event', '5+,1'], { time: 'days', event: 'event' }, 'Correct one of them'],
])('%j is refused', async (lines, columns, cause) => {
  await expect(read(lines, columns)).rejects.toThrow(cause)
})

test('a column named for censoring gives the times that are missing, and settles their status', async () => {
  const lines = ['days,status,Survival_Censor', '10,Deceased,NA', 'NA,Alive,20', 'NA,moved away,30']
  const columns = { time: 'days', event: 'status' }
  expect(await read(lines, columns)).toEqual([...both, [30, 0]])
  await expect(read([...lines, '40,moved away,NA'], columns)).rejects.toThrow('Say what each means')
})

test('such a column is asked about if it has times beside the others', async () => {
  const lines = ['days,status,censor_days', '10,Deceased,50', 'NA,Alive,20']
  expect(await refusal(read(lines, { time: 'days', event: 'status' }))).toContain('[censoredTime=')
})

test('beside deaths, a recurrence is an event only in an endpoint of progression', async () => {
  const lines = (time) => [`${time},status`, '10,Dead', '20,Alive', '30,Recurrence']
  const readAs = (time) => read(lines(time), { time, event: 'status' })
  await expect(readAs('OS_days')).rejects.toThrow(/"Recurrence" \(1\). Say what/)
  expect(await readAs('PFS_days')).toEqual([...both, [30, 1]])
})

test('the living are not all dropped for having their time in another column', async () => {
  const lines = ['days_to_death,days_to_last_follow_up,status', '10,,Dead', ',20,Alive']
  const columns = { time: 'days_to_death', event: 'status' }
  expect(await refusal(read(lines, columns))).toContain('[censoredTime=days_to_last_follow_up]')
  expect(await read(lines, { ...columns, censoredTime: 'days_to_last_follow_up' })).toEqual(both)
  expect(await read(lines, { ...columns, ignoredValues: ['Alive'] })).toEqual([[10, 1], null])
})
