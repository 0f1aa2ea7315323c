import { existsSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import type { Table } from './table'

/** A path in a cell is relative to its table, and may have been typed on Windows or copied with its quotes. */
export function resolveCell(table: Table, cell: string): string {
  const text = cell.replace(/^"(.*)"$/, '$1')
  const literal = resolve(dirname(table.path), text)
  return text.includes('\\') && !existsSync(literal)
    ? resolve(dirname(table.path), text.replaceAll('\\', '/'))
    : literal
}
