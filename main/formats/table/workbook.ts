import { readFile } from 'node:fs/promises'
import { unzipSync } from 'fflate'
import readExcelFile from 'read-excel-file/node'
import { InputError } from '../../contract/errors'
import { someOf } from '../../contract/messages'
import { checkLimit } from './limits'
import { type Sheet, sheetOfTexts } from './sheet'

function textOf(cell: unknown): string {
  if (cell instanceof Date)
    return Number.isNaN(cell.getTime()) ? '' : cell.toISOString().slice(0, 10)
  return typeof cell === 'string' || typeof cell === 'number' || typeof cell === 'boolean'
    ? String(cell)
    : ''
}

/** A double would change the last digits of a long code. */
const numberOrCode = (text: string): number | string =>
  /^-?\d{16,}$/.test(text) ? text : Number(text)

async function readSheets(
  path: string,
  bytes: Buffer,
): Promise<{ sheet: string; data: unknown[][] }[]> {
  try {
    let unpacked = 0
    unzipSync(bytes, {
      filter: ({ originalSize }) => {
        checkLimit(path, 'bytes once unpacked', (unpacked += originalSize))
        return false
      },
    })
    return await readExcelFile<number | string>(bytes, { parseNumber: numberOrCode })
  } catch (error) {
    if (error instanceof InputError) throw error
    throw new InputError(
      `${path} is damaged, or is not an .xlsx workbook. Save it again as .xlsx or as "CSV UTF-8".`,
    )
  }
}

/** The cells of one sheet as text: numbers with a decimal point, dates as 2011-04-03. */
export async function parseWorkbook(
  path: string,
  bytes: Buffer,
  name: string | undefined,
): Promise<{ sheet: Sheet; notes: string[] }> {
  const sheets = (await readSheets(path, bytes)).filter(({ data }) => data.length > 0)
  const names = someOf(sheets.map(({ sheet }) => `"${sheet}"`))
  const chosen = sheets.find(
    ({ sheet }) => name === undefined || sheet.toLowerCase() === name.toLowerCase(),
  )
  if (!chosen) {
    throw new InputError(
      sheets.length > 0 ? `${path} has no sheet "${name}". It has: ${names}.` : `${path} is empty.`,
    )
  }
  checkLimit(path, 'cells', chosen.data.length * chosen.data[0].length)
  return {
    sheet: sheetOfTexts(chosen.data.map((row) => row.map(textOf))),
    notes:
      sheets.length > 1 && name === undefined
        ? [`Read the sheet "${chosen.sheet}" of ${names}.`]
        : [],
  }
}

/** The sheets that hold something. */
export async function sheetsOf(path: string): Promise<string[]> {
  const sheets = await readSheets(path, await readFile(path))
  return sheets.filter(({ data }) => data.length > 0).map(({ sheet }) => sheet)
}
