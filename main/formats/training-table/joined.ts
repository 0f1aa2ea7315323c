import { InputError } from '../../contract/errors'
import type { Note } from '../../contract/messages'
import { rowId, type TrainingTable } from '../../contract/training-table'
import {
  findColumn,
  readTable,
  requireColumn,
  requireIds,
  someOf,
  type Table,
  type TableColumn,
} from '../table'
import { joinIds } from '../table/ids'
import { mayBeId, withRowIds } from './row-ids'

/** A table, and for each row of the first table, its own row or −1. */
export interface Source {
  readonly table: Table
  readonly rows: readonly number[]
}

export interface Located extends Source {
  readonly column: TableColumn
}

/** The tables of a training run side by side. It remembers which columns the options named. */
export class JoinedTables {
  readonly named = new Set<TableColumn>()
  readonly sources: Source[]
  readonly ids: readonly string[]
  readonly notes: Note[]

  constructor(
    readonly first: Table,
    idName: string,
  ) {
    this.sources = [{ table: first, rows: Array.from({ length: first.rowCount }, (_, row) => row) }]
    this.notes = [...first.notes]
    this.ids = requireIds(first, this.require(idName).column)
  }

  /** The only column that looks like an id and holds some of the first table's. */
  private columnOfIds(table: Table): TableColumn | undefined {
    const known = new Set(this.ids)
    const found = table.columns.filter(
      (own) => mayBeId(own) && own.texts.some((text) => known.has(text)),
    )
    if (found.length !== 1) return undefined
    this.notes.push(`${table.path} is joined by its column "${found[0].name}".`)
    return found[0]
  }

  join(table: Table, idNames: readonly string[]): void {
    const column = findColumn(table, ...idNames) ?? this.columnOfIds(table)
    if (!column) {
      throw new InputError(
        `${table.path} has no column "${idNames[0]}" to join by. Name its id column with --join-id.`,
      )
    }
    this.named.add(column)
    const ids = requireIds(table, column)
    const { matched, absent, unmatched, repeated, nearMisses } = joinIds(ids, [
      ...new Set(this.ids),
    ])
    const wanted = new Set(this.ids)
    const ambiguous = repeated.filter((id) => wanted.has(id))
    if (ambiguous.length > 0) {
      throw new InputError(
        `${table.path} has more than one row for ${someOf(ambiguous)}. A joined table needs one row for each id.`,
      )
    }
    const hint =
      nearMisses.length > 0
        ? ` Ids must match exactly, and "${nearMisses[0].id}" is not "${nearMisses[0].known}".`
        : ''
    if (matched === 0) {
      throw new InputError(
        `${table.path}: no id in "${column.name}" is in ${this.first.path}.${hint} Check --id and --join-id.`,
      )
    }
    const listed = (what: string, some: readonly string[]): string =>
      some.length > 0 ? ` ${what}: ${someOf(some)}.` : ''
    this.notes.push(
      ...table.notes,
      `Joined ${matched} ids from ${table.path}.${listed('Not in it', absent)}${listed('Only in it', unmatched)}${hint}`,
    )
    const rowOf = new Map(ids.map((id, row) => [id, row]))
    this.sources.push({ table, rows: this.ids.map((id) => rowOf.get(id) ?? -1) })
  }

  /** From the first table that has it. */
  require(name: string): Located {
    const source =
      this.sources.find(({ table }) => findColumn(table, name)) ??
      this.sources[this.sources.length - 1]
    const column = requireColumn(
      source.table,
      name,
      this.sources.length === 1 && this.named.size > 0
        ? 'To take it from another table, give --join TABLE.'
        : '',
    )
    this.named.add(column)
    return { ...source, column }
  }
}

export async function joinTables({
  path,
  reading,
  id,
  joinPaths,
  joinId,
}: TrainingTable): Promise<JoinedTables> {
  const table = await readTable(path, reading)
  const tables = new JoinedTables(
    id === rowId && joinPaths.length === 0 ? withRowIds(table) : table,
    id,
  )
  for (const other of joinPaths) {
    tables.join(await readTable(other, { decimal: reading.decimal }), joinId ? [joinId, id] : [id])
  }
  return tables
}
