import fc from 'fast-check'
import { expect, test } from 'vitest'
import { Random } from '../../../main/engine/statistics/random'
import { DelimitedSheet } from '../../../main/formats/table/delimited-sheet'
import { parseNumber } from '../../../main/formats/table/numbers'
import { parseTable } from '../../../main/formats/table/read'
import { textMemoryOf } from '../../../main/formats/table/text-memory'
import { RUN_LENGTH } from '../../../main/formats/table/sheet'

function sheetOf(text, delimiter) {
  const sheet = new DelimitedSheet('t.csv', textMemoryOf(Buffer.from(text)))
  sheet.split(delimiter)
  return sheet
}

/** What the short cut makes of each text, as a line of its own. */
function plainNumbers(texts, mark) {
  const [sheet, rows] = [sheetOf(texts.join('\n'), ';'), Int32Array.from(texts.keys())]
  const numbers = []
  for (let first = 0; first < rows.length; first += RUN_LENGTH)
    numbers.push(...sheet.plainNumbers(rows, first, 0, mark))
  return numbers.slice(0, rows.length)
}

const misread = (texts, mark, numbers = plainNumbers(texts, mark)) =>
  texts.filter(
    (text, n) => !Number.isNaN(numbers[n]) && !Object.is(numbers[n], parseNumber(text, mark)),
  )

test('cells come back as they were written, with any delimiter and line ending', () => {
  const cell = fc.string({ unit: fc.constantFrom(...'a1 ",;\t\n§¨é'), maxLength: 90 })
  const property = fc.property(
    fc.array(fc.array(cell, { minLength: 1, maxLength: 30 }), { minLength: 1 }),
    fc.constantFrom(',', ';', '\t', '§'),
    fc.constantFrom('\n', '\r\n', '\r'),
    (rows, delimiter, newline) => {
      const written = (text) =>
        /^"|\n/.test(text) || text.includes(delimiter) ? `"${text.replaceAll('"', '""')}"` : text
      const lines = rows.map((row) => row.map(written).join(delimiter))
      const sheet = sheetOf(lines.join('\n').replaceAll('\n', newline), delimiter)
      const read = Array.from({ length: sheet.rowCount }, (_, row) =>
        Array.from({ length: sheet.lengthOf(row) }, (_, column) => sheet.textAt(row, column)),
      )
      expect([read, sheet.badRow]).toEqual([rows, undefined])
    },
  )
  fc.assert(property, { seed: 1, numRuns: 150 })
})

test('numbers of every size are read from their bytes to the last bit, and nearly all are', () => {
  const random = new Random(1)
  const texts = Array.from({ length: 20_000 }, (_, n) => {
    const value =
      random.normal() * 10 ** (n % 2 ? random.integer(12) - 6 : random.integer(500) - 250)
    return n % 3 ? String(value) : value.toExponential(random.integer(19)).toUpperCase()
  })
  const numbers = plainNumbers(texts, 'point')
  expect(misread(texts, 'point', numbers)).toEqual([])
  expect(numbers.filter(Number.isNaN).length).toBeLessThan(texts.length / 100)
})

test('any count of digits is read exactly, wherever the decimal mark stands', () => {
  const random = new Random(3)
  const digits = (count) => Array.from({ length: count }, () => random.integer(10)).join('')
  const texts = Array.from({ length: 20_000 }, (_, n) => {
    const whole = n % 2 ? '0' : `${1 + random.integer(9)}${digits(random.integer(22))}`
    const fraction = `${'0'.repeat(n % 2 && random.integer(18))}${digits(random.integer(21))}`
    return `${n % 3 ? '' : '-'}${whole}${n % 5 ? `.${fraction}` : ''}${n % 7 ? '' : 'e-12'}`
  })
  const numbers = plainNumbers(texts, 'point')
  expect(misread(texts, 'point', numbers)).toEqual([])
  expect(numbers.filter(Number.isNaN).length).toBeLessThan(texts.length / 2)
})

test('a text is read as a number only where the rules for texts read the same', () => {
  const random = new Random(2)
  const letters = '0001234599..,,eE+-: /'
  const texts = Array.from({ length: 30_000 }, () =>
    Array.from({ length: random.integer(8) }, () => letters[random.integer(letters.length)]).join(
      '',
    ),
  )
  const edges = [
    ...['9007199254740993', '9007199254740992.5', '9999999999999999999', '18446744073709551617'],
    ...[
      '1.7976931348623159e308',
      '999999999999e300',
      '2.2250738585072011e-308',
      '5e-324',
      '1e1000',
    ],
    ...['-0', '-0.0e5', '007', '0.', '1.e3', '0.1000000000000000055511151231257827', '1e23'],
  ]
  for (const mark of ['point', 'comma']) expect(misread([...texts, ...edges], mark)).toEqual([])
})

test("a table's texts outlast the reading of another", async () => {
  const first = await parseTable('a.csv', textMemoryOf(Buffer.from('id,x\na,1.50\nb,"2e0"')))
  await parseTable('b.csv', textMemoryOf(Buffer.from('id,x\nc,7.25\nd,"8e1"')))
  expect(first.columns[1]).toMatchObject({
    texts: ['1.50', '2e0'],
    numbers: Float64Array.of(1.5, 2),
  })
})
