import { InputError } from '../../contract/errors'
import { groupBy } from '../../rules/group-by'
import type { IdJoin } from '../../contract/table-import'
import { idNames, namesPerson, namesSite } from '../../engine/cohort/column-names'
import { minStems } from '../../engine/cohort/id-stems'
import { isIdentifier } from './identifiers'
import {
  findColumn,
  isBookkeeping,
  replacementCharacter,
  type Table,
  type TableColumn,
} from './table'

/** The name of the ids of a table that has none: each row's number. */
export const rowId = 'row'

/** A column's cells as ids: text, exactly as written. */
export function requireIds(table: Table, { name, texts }: TableColumn): readonly string[] {
  const row = texts.indexOf('')
  if (row >= 0) {
    throw new InputError(
      `${table.path}, row ${table.rowNumbers[row]}: column "${name}" is empty. Give every row an id.`,
    )
  }
  const garbled = texts.findIndex((text) => text.includes(replacementCharacter))
  if (garbled >= 0) {
    throw new InputError(
      `${table.path}, row ${table.rowNumbers[garbled]}: the id is not UTF-8 text. Save the table as "CSV UTF-8" or as .xlsx.`,
    )
  }
  return texts
}

/** The ids in a column that was detected, not chosen. A row with no id is named by its number. */
export function guessedIds(table: Table, column: TableColumn): readonly string[] {
  const texts = column.texts.map((text, row) => text || `${rowId} ${table.rowNumbers[row]}`)
  return requireIds(table, { ...column, texts })
}

/** Codes such as `P12`, unlike names, notes and paths. */
function holdsCodes(column: TableColumn): boolean {
  if (column.type !== 'text') return false
  const { texts } = column
  return 2 * texts.filter((text) => /^[^\\/]*\d[^\\/]*$/.test(text)).length > texts.length
}

/**
 * A few repeated values, under a name such as `study`, `class_id` or `site_id`, are categories and
 * not ids.
 */
export function holdsCategories({ name, texts }: TableColumn): boolean {
  const count = new Set(texts).size
  const areFew = count < (namesPerson(name) ? 3 : minStems)
  return 2 * count <= texts.length && (areFew || namesSite(name))
}

/**
 * The possible id columns, grouped from most to least likely: first by name, then by their cells.
 */
export function idColumnsOf({ columns }: Table): TableColumn[][] {
  const usable = columns.filter(
    (column) =>
      !isBookkeeping(column) &&
      !column.numbers?.some((value) => value % 1) &&
      column.type !== 'empty',
  )
  const rankOf = (column: TableColumn): number => {
    const rank = idNames.findIndex((fits) => fits(column.name))
    return rank < 0 && holdsCodes(column) && !isIdentifier(column, column.texts)
      ? idNames.length
      : rank
  }
  return [...groupBy(usable, rankOf)]
    .filter(([rank]) => rank >= 0)
    .sort(([a], [b]) => a - b)
    .map(([, group]) => group)
}

/** The columns that contain known ids, best match first. */
export function columnsHolding(table: Table, known: ReadonlySet<string>): TableColumn[] {
  // Ages can match numeric ids by chance, so a numeric column counts only if it is named like an
  // id.
  const texts = table.columns.filter(({ type }) => type === 'text')
  return [...new Set([...idColumnsOf(table).flat(), ...texts])]
    .map((column) => ({ column, count: new Set(column.texts.filter((id) => known.has(id))).size }))
    .filter(({ count }) => count > 0)
    .sort((a, b) => b.count - a.count)
    .map(({ column }) => column)
}

/**
 * The column that names the rows: `usualName`, or else the likely id column with most distinct
 * values, or else row numbers.
 */
export function rowNamesOf(table: Table, usualName?: string): TableColumn {
  const usual = usualName === undefined ? undefined : findColumn(table, usualName)
  const countOf = ({ texts }: TableColumn): number => new Set(texts).size
  const likely = idColumnsOf(table)
    .flat()
    .filter((own) => !holdsCategories(own))
    .sort((a, b) => countOf(b) - countOf(a))
  // Accept ids with a few gaps. Row numbers would lose which rows are the same patient.
  const withGaps = (most: number): TableColumn | undefined =>
    likely.find(({ texts }) => texts.filter((text) => text === '').length <= most)
  const numbered = {
    name: rowId,
    type: 'text',
    texts: table.rowNumbers.map(String),
    numbers: null,
  } as const
  return usual ?? withGaps(0) ?? withGaps(table.rowCount / 5) ?? numbered
}

function looseForm(id: string): string {
  return id
    .toLowerCase()
    .replace(/(?<!\d)0+(?=\d)/g, '')
    .replace(/[\s_.-]/g, '')
}

/** Ids must match exactly. Near misses are reported, but never joined. */
export function joinIds(ids: readonly string[], known: readonly string[]): IdJoin {
  const rows = groupBy(ids, (id) => id)
  const knownIds = new Set(known)
  const unmatched = [...rows.keys()].filter((id) => !knownIds.has(id))
  const absent = known.filter((id) => !rows.has(id))
  const absentByForm = new Map(absent.map((id) => [looseForm(id), id]))
  return {
    matched: rows.size - unmatched.length,
    unmatched,
    absent,
    repeated: [...rows].filter(([, copies]) => copies.length > 1).map(([id]) => id),
    nearMisses: unmatched.flatMap((id) => {
      const near = absentByForm.get(looseForm(id))
      return near === undefined ? [] : [{ id, known: near }]
    }),
  }
}

/** The patient in each id: what is left when the suffix that marks an exam is taken off. */
export function patientsOf(ids: readonly string[], separator: string): string[] {
  return ids.map((id) =>
    id.lastIndexOf(separator) > 0 ? id.slice(0, id.lastIndexOf(separator)) : id,
  )
}
