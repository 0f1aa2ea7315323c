import { InputError } from '../../contract/errors'
import { someOf } from '../../contract/messages'
import type { ColumnUse, TableImport, TablePreview } from '../../contract/table-import'
import { namesId } from '../../engine/cohort/column-names'
import { rolesOf } from '../../engine/cohort/roles'
import { holdsDates, isIdentifier } from '../table/identifiers'
import { columnsHolding, holdsCategories, idColumnsOf } from '../table/ids'
import {
  findColumn,
  isBookkeeping,
  requireColumn,
  type Table,
  type TableColumn,
} from '../table/table'
import type { Endpoint } from './endpoints'
import { type ImageColumn, imageColumnsOf } from './image-columns'

export interface ColumnUses {
  readonly kind: TablePreview['kind']
  readonly uses: ReadonlyMap<TableColumn, ColumnUse>
  readonly images: readonly ImageColumn[]
  readonly id: TableColumn
  readonly exam: TableColumn | undefined
  readonly reader: TableColumn | undefined
}

const examNames = ['exam', 'visit', 'timepoint', 'session']
const minFeatures = 50

/** The id column: the column named like an id, unless only other columns match the cohort's ids. */
function idColumnOf(table: Table, known: ReadonlySet<string>): TableColumn {
  const likeliest =
    idColumnsOf(table)
      .at(0)
      ?.filter(({ name }) => namesId(name)) ?? []
  const named = likeliest.length === 1 ? likeliest[0] : undefined
  const holders = columnsHolding(table, known)
  const found = named && holders.includes(named) ? named : (holders.at(0) ?? named)
  if (found) return requireColumn(table, found.name)
  const names = someOf(
    table.columns.map(({ name }) => name),
    20,
  )
  throw new InputError(
    `${table.path}: which column holds the patient ids? The columns are: ${names}.`,
    { action: 'Name it "patient", or choose it', setting: 'id' },
  )
}

function survivalColumnsIn(table: Table, endpoints: readonly Endpoint[]): TableColumn[] {
  return endpoints
    .filter(({ preview }) => preview.questions.length === 0)
    .flatMap(({ preview: { columns } }) => [
      columns.time,
      columns.censoredTime,
      columns.start,
      columns.end,
      columns.event,
    ])
    .flatMap((name) => (name === undefined ? [] : [requireColumn(table, name)]))
}

/** Decides how each column is used. */
export function columnUsesOf(
  table: Table,
  settings: TableImport,
  known: ReadonlySet<string>,
  endpoints: readonly Endpoint[],
): ColumnUses {
  const uses = new Map<TableColumn, ColumnUse>()
  const assign = (use: ColumnUse, columns: readonly (TableColumn | undefined)[]): void => {
    for (const column of columns) if (column && !uses.has(column)) uses.set(column, use)
  }
  const rest = (): TableColumn[] => table.columns.filter((column) => !uses.has(column))
  const optional = (...names: string[]): TableColumn | undefined => {
    const column = findColumn(table, ...names)
    return column && column.type !== 'empty' && !uses.has(column) ? column : undefined
  }

  const id =
    settings.id === undefined ? idColumnOf(table, known) : requireColumn(table, settings.id)
  assign('id', [id])
  const bare = (text: string): string => text.replace(/^0+/, '')
  const repeatsKey = (column: TableColumn): boolean =>
    settings.keyPath !== undefined &&
    2 * column.texts.filter((text, row) => bare(text) === bare(id.texts[row])).length >
      table.rowCount
  assign(
    'skipped',
    settings.skip.map((name) => requireColumn(table, name)),
  )
  const exam =
    settings.exam === undefined ? optional(...examNames) : requireColumn(table, settings.exam)
  assign('exam', [exam])
  assign('survival', survivalColumnsIn(table, endpoints))
  assign(
    'skipped',
    rest().filter((column) => isBookkeeping(column) || column.type === 'empty'),
  )
  assign(
    'identifying',
    rest().filter((column) => isIdentifier(column, id.texts) || repeatsKey(column)),
  )
  assign('date', rest().filter(holdsDates))

  const numeric = rest().filter(({ type }) => type === 'number')
  const paths = imageColumnsOf(table, rest())
  const mostlyNumbers = numeric.length >= minFeatures && numeric.length > 0.8 * rest().length
  // PyRadiomics copies its Image and Mask columns into a feature table. That does not make the
  // table a manifest.
  const hasFeatures = settings.kind === undefined ? mostlyNumbers : settings.kind === 'features'
  const images = hasFeatures ? [] : paths
  for (const { use, column } of images) assign(use, [column])
  assign(
    'skipped',
    paths.map(({ column }) => column),
  )
  const reader = images.length > 0 ? optional('reader', 'rater') : undefined
  assign('reader', [reader])
  if (hasFeatures) {
    const roles = rolesOf(
      numeric.map(({ name, numbers }) => ({ name, values: numbers ?? new Float64Array() })),
    )
    assign(
      'identifying',
      numeric.filter((column, j) => roles[j] === 'record number' && !holdsCategories(column)),
    )
    assign(
      'feature',
      numeric.filter((_, j) => roles[j] === 'feature'),
    )
  }
  assign('variable', rest())
  const kind = hasFeatures ? 'features' : images.length > 0 ? 'manifest' : 'clinical'
  return { kind, uses, images, id, exam, reader }
}
