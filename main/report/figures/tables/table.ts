import type { Estimate } from '../../../contract/results'
import type { FeatureNamer } from '../feature-names'
import type { Exhibit } from '../figure'
import { differenceText, estimateText, fixed, percent, precise, pText, significant } from '../text'

export type ColumnKind =
  'text' | 'number' | 'coefficient' | 'score' | 'share' | 'p' | 'estimate' | 'difference'

/** A reader sees the name. A spreadsheet gets the id, with the name in the next column. */
export interface FeatureCell {
  readonly id: string
  readonly name: string
}

export type TableCell = string | number | Estimate | FeatureCell | null

export const featureCell = (id: string, nameOf: FeatureNamer): FeatureCell => ({
  id,
  name: nameOf(id),
})

export const isFeatureCell = (cell: TableCell): cell is FeatureCell =>
  cell !== null && typeof cell === 'object' && 'id' in cell

export interface Table extends Exhibit {
  /** For a feature column, a spreadsheet uses `id` as the heading. */
  readonly columns: readonly (readonly [name: string, kind: ColumnKind, id?: string])[]
  readonly rows: readonly (readonly TableCell[])[]
  /** Printed below the table, for a formula or for details that would crowd the caption. It may have several lines. */
  readonly footnote?: string
  /** How many rows a report prints, if not its usual limit. */
  readonly printedRows?: number
}

/** A report prints only this many rows of a table. An export has all rows. */
export const usualPrintedRows = 60

/** How a plain number is written in each kind of column. */
const formats: Readonly<Record<ColumnKind, (value: number) => string>> = {
  text: String,
  estimate: fixed,
  difference: (value) => fixed(value, 3),
  score: fixed,
  share: (share) => (share > 0 && share < 0.005 ? '< 1%' : percent(share)),
  p: pText,
  number: significant,
  coefficient: precise,
}

const hasInterval = (kind: ColumnKind): kind is 'estimate' | 'difference' =>
  kind === 'estimate' || kind === 'difference'

export function cellText(cell: TableCell, kind: ColumnKind): string {
  if (cell === null) return '–'
  if (typeof cell === 'string') return cell
  if (isFeatureCell(cell)) return cell.name
  if (typeof cell === 'object') return (kind === 'difference' ? differenceText : estimateText)(cell)
  return formats[kind](cell)
}

/** For a spreadsheet: numbers keep every digit, and an estimate takes three columns. */
export function spreadsheetOf({ columns, rows }: Table): {
  header: string[]
  rows: (string | number | null)[][]
} {
  const hasNames = columns.map((_, n) => rows.some((row) => isFeatureCell(row[n])))
  return {
    header: columns.flatMap(([title, kind, name = title], n) => {
      if (hasNames[n]) return [name, `${name} name`]
      return hasInterval(kind) ? [name, `${name} low`, `${name} high`] : name
    }),
    rows: rows.map((row) =>
      row.flatMap((cell, n) => {
        if (isFeatureCell(cell)) return [cell.id, cell.name]
        if (cell !== null && typeof cell === 'object') return [cell.value, cell.low, cell.high]
        if (hasNames[n]) return [cell, cell]
        return hasInterval(columns[n][1]) ? [cell, null, null] : [cell]
      }),
    ),
  }
}

/** Drops the table's empty columns. Returns no table if it has no rows. */
export function tableIfAny(table: Table): Table[] {
  const filled = table.columns.map((_, n) => table.rows.some((row) => row[n] !== null))
  const kept = <Item>(items: readonly Item[]): Item[] => items.filter((_, n) => filled[n])
  return table.rows.length > 0
    ? [{ ...table, columns: kept(table.columns), rows: table.rows.map(kept) }]
    : []
}
