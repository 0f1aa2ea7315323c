import type * as z from 'zod'
import { parseInput } from '../../contract/parse-input'
import { type ImportResult, tableImport } from '../../contract/table-import'
import type { Context } from '../context'
import { importTable } from './import-table'

/** Imports a table that must name images. */
export function importManifest(
  context: Context,
  settings: z.input<typeof tableImport>,
): Promise<ImportResult> {
  return importTable(context, parseInput(tableImport, settings, 'The import'), 'manifest')
}
