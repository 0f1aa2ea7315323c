import { InputError } from '../../contract/errors'
import type { Remedy } from '../../contract/messages'
import { categoriesOf, findColumn, requireColumn, type Table, type TableColumn } from '../table'
import type { JoinedTables } from '../table/join'

export interface Located {
  readonly table: Table
  readonly column: TableColumn
}

/**
 * Finds the columns that the options name, and records them so that they are not used as features.
 */
export class NamedColumns {
  readonly taken: Set<TableColumn>

  constructor(private readonly joined: JoinedTables) {
    this.taken = new Set([joined.ids])
  }

  /** From the first table that has it. */
  require(name: string): Located {
    const { tables } = this.joined
    const table = tables.find((table) => findColumn(table, name)) ?? tables[tables.length - 1]
    const join = { action: 'Take it from another table', setting: 'joinPaths' }
    const column = requireColumn(table, name, ...(tables.length === 1 ? [join] : []))
    this.taken.add(column)
    return { table, column }
  }
}

/** The first non-numeric row in a mostly numeric column. */
export function strayWordIn({ table, column }: Located): number | undefined {
  if (column.numbers) return undefined
  const present = categoriesOf(column).flatMap((value, row) => (value === null ? [] : [row]))
  const words = present.filter((row) => Number.isNaN(table.numberOf(column.texts[row])))
  return words.length < present.length / 2 ? words.at(0) : undefined
}

/** A model needs numbers or categories. Numbers with a stray word are refused, not made categories. */
export function requireModelInput(located: Located, ...remedies: Remedy[]): TableColumn {
  const { table, column } = located
  const { name, type } = column
  const stray = strayWordIn(located)
  if (stray !== undefined) {
    throw new InputError(
      `${table.path}, row ${table.rowNumbers[stray]}, column "${name}": "${column.texts[stray].slice(0, 40)}" is not a number, as most of the column is. Correct the cell or empty it.`,
      ...remedies,
    )
  }
  if (type === 'number' || type === 'category') return column
  const held = { empty: 'nothing', date: 'dates', text: 'free text' }[type]
  throw new InputError(
    `${table.path}: column "${name}" holds ${held}, and a model needs numbers or a few categories. Leave it out.`,
  )
}
