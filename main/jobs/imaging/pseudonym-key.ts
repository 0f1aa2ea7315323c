import { existsSync } from 'node:fs'
import { InputError } from '../../contract/errors'
import type { ImagingJobs } from '../../contract/jobs/imaging'
import { readTable, requireColumn, writeTable } from '../../formats/table'
import type { Job } from '../job'

export const readKey: Job<ImagingJobs['imaging.readKey']> = async ({ path }) => {
  if (!existsSync(path)) return []
  const table = await readTable(path)
  const [ids, pseudonyms] = ['id', 'pseudonym'].map((name) => requireColumn(table, name).texts)
  const repeats = (texts: readonly string[]): boolean => new Set(texts).size < texts.length
  if (repeats(ids) || repeats(pseudonyms) || pseudonyms.includes('')) {
    throw new InputError(
      `${path}: each id needs one row, with a unique pseudonym. Correct the key.`,
    )
  }
  return ids.map((id, row) => [id, pseudonyms[row]] as const)
}

/** Appends rows to a pseudonym key, and keeps its existing rows and extra columns. */
export const extendKey: Job<ImagingJobs['imaging.extendKey']> = async ({ path, rows }) => {
  if (!existsSync(path)) return writeTable(path, { header: ['id', 'pseudonym'], rows })
  const table = await readTable(path)
  const { columns, rowCount } = table
  const own = ['id', 'pseudonym'].map((name) => requireColumn(table, name))
  return writeTable(path, {
    header: columns.map(({ name }) => name),
    rows: [
      ...Array.from({ length: rowCount }, (_, row) => columns.map(({ texts }) => texts[row])),
      ...rows.map((row) => columns.map((column) => row[own.indexOf(column)])),
    ],
  })
}
