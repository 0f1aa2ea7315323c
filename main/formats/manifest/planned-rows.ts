import type { SurvivalRecord } from '../../contract/cohort'
import { InputError } from '../../contract/errors'
import type { PlannedRow } from '../../contract/import'
import type { TableImport } from '../../contract/table-import'
import { valuesOf } from '../table/columns'
import { resolveCell } from '../table/paths'
import type { Table, TableColumn } from '../table/table'
import type { ColumnUses } from './column-uses'
import type { Endpoint } from './endpoints'
import { isPresent } from './image-columns'
import type { Owner } from './owners'

export interface Contents {
  readonly variables: readonly TableColumn[]
  readonly features: readonly TableColumn[]
  readonly endpoints: readonly Endpoint[]
}

function imagesOf(
  table: Table,
  { images, reader }: ColumnUses,
  { id, rows: own }: Owner,
  readers: readonly string[],
): Pick<PlannedRow, 'scans' | 'masks'> {
  // The first reader is the main one, and must be the same for everyone.
  const rankOf = (row: number): number => readers.indexOf(reader?.texts[row] ?? '')
  const rows = own.toSorted((a, b) => rankOf(a) - rankOf(b))
  const found = new Map<string, { use: string; name: string; path: string; row: number }>()
  for (const { column, use, name: own } of images) {
    for (const row of rows.filter((row) => isPresent(column.texts[row]))) {
      const name = use === 'mask' && own === '' ? (reader?.texts[row] ?? '') : own
      const path = resolveCell(table, column.texts[row])
      const earlier = found.get(`${use} ${name}`)
      if (earlier && earlier.path !== path) {
        throw new InputError(
          `${table.path}: rows ${table.rowNumbers[earlier.row]} and ${table.rowNumbers[row]} give patient ${id} two different files for "${column.name}". Tell the rows apart with an "exam" column, or for masks a "reader" column.`,
        )
      }
      found.set(`${use} ${name}`, { use, name, path, row })
    }
  }
  const all = [...found.values()]
  return {
    scans: all
      .filter(({ use }) => use === 'scan')
      .map(({ name, path }) => ({ sequence: name, path })),
    masks: all
      .filter(({ use }) => use !== 'scan')
      .map(({ use, name, path }) => ({
        kind: use === 'brain' ? 'brain' : 'tumour',
        reader: name,
        path,
      })),
  }
}

/**
 * One row for each owner. Also lists the columns that were left missing because an owner's rows
 * disagreed.
 */
export function planRows(
  table: Table,
  uses: ColumnUses,
  { variables, features, endpoints }: Contents,
  owners: readonly Owner[],
  repeated: TableImport['repeated'],
): { rows: PlannedRow[]; disputed: string[] } {
  const disputed = new Set<string>()
  const agreedValue = <Held>(
    name: string,
    rows: readonly number[],
    at: (row: number) => Held | null,
  ): Held | null => {
    if (rows.length === 1) return at(rows[0])
    const given = rows.map(at).filter((value) => value !== null)
    if (new Set(given.map((value) => JSON.stringify(value))).size <= 1) return given.at(0) ?? null
    disputed.add(name)
    return null
  }
  const readers = [...new Set(uses.reader?.texts)]
  const cells = variables.map(valuesOf)
  const rows = owners.map((owner): PlannedRow => {
    const used =
      repeated === 'agree'
        ? owner.rows
        : repeated === 'first'
          ? owner.rows.slice(0, 1)
          : owner.rows.slice(-1)
    const vector = new Float64Array(features.length)
    features.forEach(({ name, numbers }, place) => {
      vector[place] =
        agreedValue(name, used, (row) =>
          numbers && !Number.isNaN(numbers[row]) ? numbers[row] : null,
        ) ?? NaN
    })
    return {
      patient: owner.id,
      exam: owner.exam,
      values: variables.map(({ name }, place) =>
        agreedValue(name, used, (row) => cells[place][row]),
      ),
      survival: endpoints.map(({ preview, days, events }) =>
        agreedValue<SurvivalRecord>(preview.name, used, (row) =>
          Number.isNaN(days[row]) ? null : { days: days[row], event: events[row] === 1 },
        ),
      ),
      features: vector,
      ...imagesOf(table, uses, owner, readers),
    }
  })
  return { rows, disputed: [...disputed] }
}
