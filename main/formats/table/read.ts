import { type FileHandle, open } from 'node:fs/promises'
import { InputError } from '../../contract/errors'
import type { TableOptions } from '../../contract/tables'
import { typeColumns } from './columns'
import { parseDelimited } from './delimited'
import { layOut } from './layout'
import { checkLimit } from './limits'
import type { Table } from './table'
import { type TextMemory, textMemory, textMemoryOf } from './text-memory'

/** A large file is read straight to where it is parsed, since a copy would double the memory. */
async function readInto(file: FileHandle, size: number): Promise<TextMemory> {
  // A pipe has no size.
  if (size === 0) return textMemoryOf(await file.readFile())
  const memory = textMemory(size)
  let filled = 0
  for (let count = 1; filled < size && count > 0; filled += count)
    count = (await file.read(memory.bytes, filled, size - filled)).bytesRead
  return { ...memory, bytes: memory.bytes.subarray(0, filled) }
}

async function contentOf(path: string): Promise<TextMemory> {
  let file: FileHandle | undefined
  try {
    file = await open(path)
    const { size } = await file.stat()
    checkLimit(path, 'bytes', size)
    return await readInto(file, size)
  } catch (error) {
    if (error instanceof InputError) throw error
    const { code } = error as NodeJS.ErrnoException
    if (code === 'ENOENT') throw new InputError(`${path} does not exist. Check the path.`)
    if (code === 'EISDIR')
      throw new InputError(`${path} is a folder. Choose a CSV, TSV or XLSX file.`)
    throw new InputError(
      `${path} cannot be read (${code}). Check that you may read it, and close it in other programs.`,
    )
  } finally {
    await file?.close()
  }
}

/** `path` names the table in messages, and its extension tells a workbook from text. */
export async function parseTable(
  path: string,
  content: TextMemory,
  { sheet, decimal }: TableOptions = {},
): Promise<Table> {
  if (/\.(xls|xlsb|ods|numbers)$/i.test(path)) {
    throw new InputError(
      `${path} is a kind of workbook that Gyrus does not read. Save it as .xlsx or as "CSV UTF-8".`,
    )
  }
  const source = /\.xls[xm]$/i.test(path)
    ? {
        ...(await (await import('./workbook')).parseWorkbook(path, content.bytes, sheet)),
        delimiter: '',
      }
    : parseDelimited(path, content)
  const { columns, rowNumbers, notes } = layOut(path, source.sheet)
  const typed = typeColumns(columns, {
    path,
    // A workbook's numeric cells always use a point, whatever mark its text cells use.
    decimal: decimal ?? (source.delimiter === '' ? 'point' : undefined),
    semicolons: source.delimiter === ';',
  })
  return {
    ...typed,
    path,
    rowCount: rowNumbers.length,
    rowNumbers,
    notes: [...source.notes, ...notes, ...typed.notes],
  }
}

/** Reads a CSV, TSV or XLSX file as people save them. */
export async function readTable(path: string, options?: TableOptions): Promise<Table> {
  return parseTable(path, await contentOf(path), options)
}
