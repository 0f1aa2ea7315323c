import { readFileSync, truncateSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { strFromU8, unzipSync, zipSync } from 'fflate'
import { describe, expect, test } from 'vitest'
import writeExcelFile from 'write-excel-file/node'
import { InputError } from '../../../main/contract/errors'
import { previewColumn } from '../../../main/formats/manifest/describe'
import {
  categoriesOf,
  csvText,
  findColumn,
  isBookkeeping,
  readTable,
  requireColumn,
  writeTable,
} from '../../../main/formats/table'
import { joinIds, requireIds } from '../../../main/formats/table/ids'
import { parseTable } from '../../../main/formats/table/read'
import { textMemoryOf } from '../../../main/formats/table/text-memory'
import { scratchFolder } from '../../support/scratch'

const parse = (text, options?) => parseTable('t.csv', textMemoryOf(Buffer.from(text)), options)
const contents = ({ columns }) =>
  columns.map(({ name, texts, numbers }) => [name, [...(numbers ?? texts)]])

const expected = [
  ['id', ['007', 'P1', 'P10', '1e5']],
  ['age', [61.5, 48, NaN, 1234.25]],
  ['grade', ['HGG', 'LGG', 'HGG', 'HGG']],
]

test('the preview of a column of numbers lists its commonest values, and then its least', async () => {
  const cells = [12, 3, 'NA', 7, 7, 100, 9, 10, 11, 0.5, 7, 100, 13, -2, 'NA']
  const table = await parse(`id,age\n${cells.map((cell, n) => `p${n},${cell}`).join('\n')}`)
  expect(previewColumn(table.columns[1], 'variable')).toMatchObject({
    missing: 2,
    values: [
      ['7', 3],
      ['100', 2],
      ...['-2', '0.5', '3', '9', '10', '11'].map((value) => [value, 1]),
    ],
  })
})

describe('codes with more digits than a double keeps', () => {
  const codes = ['12345678901234567', '12345678901234568', '9007199254740993', '9007199254740992']
  const columnOf = async (cells) =>
    (await parse(`id;site\n${cells.map((cell, n) => `p${n};${cell}`).join('\n')}`)).columns[1]

  test.each([
    ['alone', codes],
    ['with a decimal 0', codes.map((code) => `${code}.0`)],
    ['among words', [...codes.map((code) => `${code}.0`), 'other', 'abroad']],
    ['with a decimal point, among words', [...codes.map((code) => `1.${code}`), 'other', 'abroad']],
    ['with separators', ['12,345,678,901,234,567', '12,345,678,901,234,568']],
    ['as two spellings of one double', ['12345678901234567168', '12345678901234567000']],
    ['beside short ones', ['1', '-123456789012345678901234567', '2']],
  ])('stay apart and as they were written: %s', async (_, cells) => {
    const column = await columnOf([...cells, 'NA'])
    expect(column.numbers).toBeNull()
    expect(categoriesOf(column)).toEqual([...cells, null])
  })

  test('stay apart in the numeric cells of a workbook', async () => {
    const path = join(scratchFolder(), 't.xlsx')
    await writeExcelFile([['id', 'site'], ...codes.map((_, n) => [`p${n}`, 7770 + n])]).toFile(path)
    const parts = unzipSync(readFileSync(path))
    const sheet = 'xl/worksheets/sheet1.xml'
    parts[sheet] = Buffer.from(strFromU8(parts[sheet]).replace(/777(\d)/g, (_, n) => codes[n]))
    const table = await parseTable(path, textMemoryOf(zipSync(parts)))
    expect(categoriesOf(table.columns[1])).toEqual(codes)
    expect(table.notes).toEqual([expect.stringContaining('codes: site.')])
  })

  test.each([
    [['123456789012345680000', '123456789012345000000000', '3']],
    [['1.2345678901234567e16', '12345678901234567']],
    [['12345678901234567.000000', '2.000000']],
    [['12345678901234567', '0.5']],
    [['12345678901234567168', '3']],
    [['1e300', '2']],
  ])('are told from large measurements: %j', async (cells) => {
    expect([...(await columnOf(cells)).numbers]).toEqual(cells.map(Number))
  })
})

describe('a table as people save it', () => {
  test.each(
    Object.entries({
      clean: ['id,age,grade\n007,61.5,HGG\nP1,48,LGG\nP10,,HGG\n1e5,1234.25,HGG\n'],
      'semicolons and decimal commas': [
        'id;age;grade\n007;61,5;HGG\nP1;48;LGG\nP10;;HGG\n1e5;1.234,25;HGG',
      ],
      'tabs, a byte-order mark and CRLF': [
        '\ufeffid\tage\tgrade\r\n007\t61.5\tHGG\r\nP1\t48\tLGG\r\nP10\tNA\tHGG\r\n1e5\t1,234.25\tHGG\r\n',
      ],
      'a title, empty rows and a footnote': [
        'Glioma cohort\nExported on 3 May, 2024\n\nid,age,grade\n007,61.5,HGG\n,,\nP1,48,LGG\nP10,Not Available,HGG\n1e5,1234.25,HGG\n\nSource: the clinic\n',
      ],
      'a row of totals': [
        'id,age,grade\n007,61.5,HGG\nP1,４８,LGG\nP10,,HGG\n1e5,1234.25,HGG\nTotal,1343.75,\n',
      ],
      'an empty margin': [
        ',Glioma cohort,,,\n,id,age,grade,\n,007,61.5,HGG,\n,P1,48,LGG,\n,P10,#N/A,HGG,\n,1e5,1234.25,HGG,\n',
      ],
      "Excel's hints": [
        'sep=;\nid;age;grade\n="007";61.5;HGG\n P1 ;48;LGG\nP10;nan;HGG\n"1e5";1234.25;HGG\n',
      ],
    }),
  )('%s', async (_, [text]) => {
    expect(contents(await parse(text))).toEqual(expected)
  })

  test('a workbook with a title and a date', async () => {
    const path = join(scratchFolder(), 't.xlsx')
    const day = { value: new Date(Date.UTC(2011, 3, 3)), format: 'dd/mm/yyyy' }
    const rows = expected[0][1].map((_, row) => [
      ...expected.map(([, cells]) => cells[row] || null),
      day,
    ])
    await writeExcelFile([['Glioma cohort'], [], ['id', 'age', 'grade', 'seen'], ...rows]).toFile(
      path,
    )
    expect(contents(await readTable(path))).toEqual([
      ...expected,
      ['seen', Array(4).fill('2011-04-03')],
    ])
    await expect(readTable(path, { sheet: 'other' })).rejects.toThrow('has no sheet "other"')
  })

  test('other letter case', async () => {
    const table = await parse('Patient_ID,GRADE\na,HGG\nb,hgg\nc,HGG\nd,n/a\n')
    expect(findColumn(table, 'patient id').name).toBe('Patient_ID')
    expect(categoriesOf(requireColumn(table, 'grade'))).toEqual(['HGG', 'HGG', 'HGG', null])
  })

  test("PyRadiomics' diagnostics and pandas' row numbers are bookkeeping", async () => {
    const { columns } = await parse(
      ',ID,diagnostics_Image_Mean,original_Mean\n0,a,1.5,2.5\n1,b,1.5,3\n',
    )
    expect(columns.map(isBookkeeping)).toEqual([true, false, true, false])
  })

  test('a stray word among numbers is pointed out', async () => {
    expect((await parse('id,age\na,1\nb,2\nc,3\nd,about 4\n')).notes.join()).toContain(
      'age ("about 4")',
    )
  })

  test('1,234 is read once the decimal mark is chosen', async () => {
    const read = async (decimal) =>
      (await parse('id;days\na;1,234\n', { decimal })).columns[1].numbers[0]
    expect([await read('point'), await read('comma')]).toEqual([1234, 1.234])
  })
})

test.each([
  ['', 'is empty'],
  ['id,age\n', 'no rows below'],
  ['id,age\na,1\nb,2,5\nc,3\nd,4\ne,5\n', 'row 3: there are 3 cells'],
  ['id,age\na,1\n"b,2\n', 'row 3: a quotation mark'],
  ['a,1.5,2.5\nb,2.5,3.5\n', 'should name the columns'],
  ['id;days\na;1,234\nb;900\n', '"1,234" in column "days" could be'],
  ['id;days\na;1.234\nb;900\n', '"1.234" in column "days" could be'],
  [Buffer.from('id\nP1\n', 'utf16le'), 'not UTF-8'],
])('%j is refused', async (text, cause) => {
  await expect(parse(text)).rejects.toThrow(cause)
})

test('text that is not UTF-8 is pointed out, and cannot be an id', async () => {
  const table = await parse(Buffer.from('id\nZürich-1\n', 'latin1'))
  expect(table.notes.join()).toContain('not UTF-8')
  expect(() => requireIds(table, table.columns[0])).toThrow('row 2: the id is not UTF-8')
})

test('a column is not chosen from two of one name', async () => {
  const table = await parse('id,age,age\na,1,2\n')
  expect(() => requireColumn(table, 'age')).toThrow('more than one column')
})

test('a table past the limits is refused', async () => {
  const path = join(scratchFolder(), 'large.csv')
  writeFileSync(path, '')
  truncateSync(path, 400_000_001)
  await expect(readTable(path)).rejects.toThrow('at most 400,000,000 bytes')
  await expect(parse('a,'.repeat(100_001) + '\n1')).rejects.toThrow('100,000 columns')
  await expect(parse('a\n'.repeat(2_000_001))).rejects.toThrow('2,000,000 rows')
})

test('ids join exactly, and what does not is listed', () => {
  expect(joinIds(['7', 'P1', 'P1', 'p10', '100000'], ['007', 'P1', 'P10', '1e5'])).toEqual({
    matched: 1,
    unmatched: ['7', 'p10', '100000'],
    absent: ['007', 'P10', '1e5'],
    repeated: ['P1'],
    nearMisses: [
      { id: '7', known: '007' },
      { id: 'p10', known: 'P10' },
    ],
  })
})

describe('writing', () => {
  const header = ['id', '=name', 'x']
  const rows = [
    ['=1+1', '<b>a, "b"</b>', -0.1],
    ['@c', '-2.5', NaN],
  ]

  test('text that starts like a formula stays text in CSV', () => {
    expect(csvText({ header, rows })).toBe(`id,'=name,x\n'=1+1,"<b>a, ""b""</b>",-0.1\n'@c,-2.5,\n`)
  })

  test('and in a workbook', async () => {
    const path = join(scratchFolder(), 't.xlsx')
    await writeTable(path, { header, rows })
    expect(strFromU8(unzipSync(readFileSync(path))['xl/worksheets/sheet1.xml'])).not.toContain(
      '<f>',
    )
    expect((await readTable(path)).columns[0].texts).toEqual(['=1+1', '@c'])
  })

  test('whatever is written is read back', async () => {
    const text = fc
      .string({ unit: fc.constantFrom(...'ab1 ,;"\'=+-@\t\n|é') })
      .map((cell) => cell.trim())
    const number = fc.double({ noNaN: true, noDefaultInfinity: true }).map((value) => value + 0)
    await fc.assert(
      fc.asyncProperty(
        fc.array(
          fc.tuple(
            text.filter((cell) => !/^[\d ,'+-]*$/.test(cell)),
            number,
          ),
          { minLength: 1 },
        ),
        async (rows) => {
          const { columns } = await parse(csvText({ header: ['text', 'number'], rows }))
          expect([columns[0].texts, [...columns[1].numbers]]).toEqual([
            rows.map(([a]) => a),
            rows.map(([, b]) => b),
          ])
        },
      ),
      { seed: 4, numRuns: 500 },
    )
  })
})

describe('any bytes give a whole table or an input error', () => {
  async function check(path, bytes) {
    const table = await parseTable(path, textMemoryOf(bytes)).catch((error) => {
      expect(error).toBeInstanceOf(InputError)
    })
    for (const { texts } of table?.columns ?? []) expect(texts).toHaveLength(table.rowCount)
  }

  test('text', async () => {
    const pieces = fc.constantFrom(
      ...',;\t|"\n\r .-=\'',
      '\n',
      'id',
      '1',
      '1,5',
      '1.234',
      'NA',
      '__proto__',
      '3/4/11',
      'sep=',
      '\0',
    )
    await fc.assert(
      fc.asyncProperty(fc.string({ unit: pieces, maxLength: 60, size: 'max' }), (text) =>
        check('t.csv', Buffer.from(text)),
      ),
      { seed: 11, numRuns: 3000 },
    )
  })

  test('a damaged workbook', async () => {
    const whole = await writeExcelFile([
      ['id', 'age'],
      ['a', 1],
    ]).toBuffer()
    await fc.assert(
      fc.asyncProperty(fc.nat(whole.length - 1), fc.nat(255), (place, byte) =>
        check('t.xlsx', Buffer.from(whole).fill(byte, place, place + 1)),
      ),
      { seed: 11, numRuns: 60 },
    )
  })
})

test('negative decimals may be written as in accounts, but grades and codes stay text', async () => {
  const rows = ['id;a;b;grade;code', 'P1;(0,3);1.234,5-;2-;(1)', 'P2;1,5;2,25;3+;(2)']
  expect(contents(await parse(rows.join('\n'))).slice(1)).toEqual([
    ['a', [-0.3, 1.5]],
    ['b', [-1234.5, 2.25]],
    ['grade', ['2-', '3+']],
    ['code', ['(1)', '(2)']],
  ])
})
