import { expect, test } from 'vitest'
import { emptyWorkspace } from '../../support/cohort'

const expected = {
  P1: { overall: { days: 10, event: true } },
  P2: { overall: { days: 30, event: false } },
}

test.each([
  'id,Date of surgery,Date of death,Last follow-up\nP1,2011-04-03,2011-04-13,2011-04-09\nP2,2011-04-03,,2011-05-03',
  'id;diagnosis_date;date_death_or_last_contact;state\nP1;03.04.2011;13.04.2011;dead\nP2;03.04.2011;03.05.2011;alive',
  'id,surgery,second surgery,death,last seen\nP1,2011-04-03,2011-04-05,2011-04-13,\nP2,2011-04-03,,,2011-05-03',
])('survival is read from dates whose names are plain (%#)', async (text) => {
  const { importText, clinical } = await emptyWorkspace()
  await importText(text)
  expect(await clinical()).toEqual(expected)
})

test('of two dates from which survival could be counted, the user chooses', async () => {
  const { importText, clinical } = await emptyWorkspace()
  const text =
    'id,diagnosis,surgery,death,last seen\nP1,2011-04-01,2011-04-03,2011-04-13,\nP2,2011-04-01,2011-04-03,,2011-05-03'
  const { preview } = await importText(text)
  expect(preview.endpoints[0].questions[0].remedies).toMatchObject([
    { setting: 'start', value: 'diagnosis' },
    { setting: 'start', value: 'surgery' },
  ])
  expect(await clinical()).toEqual({ P1: {}, P2: {} })
  await importText(text, { endpoints: [{ start: 'surgery' }] })
  expect(await clinical()).toEqual(expected)
})

test.each([
  [
    'only the deaths have an end',
    'id,age,surgery,death\nP1,50,2011-04-03,2011-04-13\nP2,60,2011-04-03,',
  ],
  [
    'nothing says who died',
    'id,age,surgery,last seen\nP1,50,2011-04-03,2011-04-13\nP2,60,2011-04-03,2011-05-03',
  ],
  [
    'a death comes before its start',
    'id,age,surgery,death,last seen\nP1,50,2011-04-03,2010-04-13,\nP2,60,2011-04-03,,2011-05-03',
  ],
  [
    'day and month could be swapped',
    'id,age,surgery,death,last seen\nP1,50,03/04/2011,05/06/2011,\nP2,60,03/04/2011,,07/08/2011',
  ],
  [
    'a spreadsheet saved its dates as counts of days',
    'id,age,Date of surgery,DeathDate\nP1,50,40656,41012\nP2,60,40648,',
  ],
])('the rest of a table is imported without survival where %s', async (_, text) => {
  const { importText, clinical } = await emptyWorkspace()
  await importText(text)
  expect(await clinical()).toEqual({ P1: { age: 50 }, P2: { age: 60 } })
})
