import type { ImportPlan } from '../../contract/import'
import type { PlanRequest } from '../../contract/jobs/tables'
import { someOf } from '../../contract/messages'
import type { ColumnUse, TableImport, TablePreview } from '../../contract/table-import'
import { joinIds } from '../table/ids'
import { readTable } from '../table/read'
import { requireColumn, type Table, type TableColumn } from '../table/table'
import { categoriesOf } from '../table/columns'
import { columnUsesOf } from './column-uses'
import { countStored, notesOn, previewColumn } from './describe'
import { readEndpoints } from './endpoints'
import { ownersOf } from './owners'
import { personalColumns, refuseRevealingExams } from './personal-columns'
import { planRows } from './planned-rows'
import { statedPeople } from './stated-people'

/** The table with the types that the user chose. */
function retyped(table: Table, { categories, numbers }: TableImport): Table {
  const changed = new Map<TableColumn, TableColumn>()
  for (const column of categories.map((name) => requireColumn(table, name))) {
    const texts = categoriesOf(column).map((value) => value ?? '')
    changed.set(column, { ...column, type: 'category', texts, numbers: null })
  }
  for (const column of numbers.map((name) => requireColumn(table, name))) {
    changed.set(column, {
      ...column,
      type: 'number',
      numbers: column.numbers ?? Float64Array.from(column.texts, table.numberOf),
    })
  }
  return { ...table, columns: table.columns.map((column) => changed.get(column) ?? column) }
}

/** Reads a manifest, a clinical table or a feature table, and says what importing it would do. */
export async function planImport(
  request: PlanRequest,
): Promise<{ preview: TablePreview; plan: ImportPlan }> {
  const { settings, known, pseudonymised } = request
  const table = retyped(await readTable(settings.path, settings), settings)
  const codes = new Map(known)
  const endpoints = readEndpoints(table, settings.endpoints)
  const columnUses = columnUsesOf(table, settings, new Set(codes.keys()), endpoints)
  const { kind } = columnUses
  const uses = new Map(columnUses.uses)
  const usedAs = (use: ColumnUse): TableColumn[] =>
    table.columns.filter((column) => uses.get(column) === use)
  const { owners, isByDate } = ownersOf(table, columnUses, request)
  if (pseudonymised) {
    refuseRevealingExams(table, owners)
    const chosen = settings.keep.map((name) => requireColumn(table, name).name)
    const allowed = new Set(
      [...chosen, ...pseudonymised.variables].map((name) => name.toLowerCase()),
    )
    for (const column of personalColumns(usedAs('variable'), usedAs('feature'), owners))
      if (!allowed.has(column.name.toLowerCase())) uses.set(column, 'personal')
  }
  const contents = {
    variables: usedAs('variable'),
    features: usedAs('feature'),
    endpoints: endpoints.filter(({ preview }) => preview.questions.length === 0),
  }

  const join = joinIds(
    owners.flatMap(({ id, rows }) => rows.map(() => id)),
    [...codes.keys()],
  )
  const addsByDefault = settings.matchOn === undefined && (kind === 'manifest' || codes.size === 0)
  const unmatched = settings.unmatched ?? (addsByDefault ? 'add' : 'skip')
  const kept = owners.flatMap((owner) => {
    const id = codes.get(owner.id) ?? (unmatched === 'add' ? owner.id : undefined)
    return id === undefined ? [] : [{ ...owner, id }]
  })
  const { rows, disputed } = planRows(table, columnUses, contents, kept, settings.repeated)

  const { stated, notes: peopleNotes } = statedPeople(
    table,
    columnUses,
    settings,
    kept,
    new Set(codes.values()),
    pseudonymised !== undefined,
  )

  const preview = {
    kind,
    rowCount: table.rowCount,
    patientCount: join.matched + join.unmatched.length,
    columns: table.columns.map((column) => previewColumn(column, uses.get(column) ?? 'skipped')),
    join,
    unmatched,
    endpoints: endpoints.map((endpoint) =>
      countStored(endpoint.preview, rows, contents.endpoints.indexOf(endpoint)),
    ),
  }
  const owned = new Set(owners.flatMap((owner) => owner.rows))
  const ownerless = table.rowNumbers.filter((_, row) => !owned.has(row)).map(String)
  const notes = [
    ...table.notes,
    ...(ownerless.length > 0
      ? [`Left out because the id is missing: row ${someOf(ownerless)}.`]
      : []),
    ...peopleNotes,
    ...notesOn(preview, disputed, pseudonymised !== undefined),
  ]
  return {
    preview: { ...preview, notes },
    plan: {
      variables: contents.variables.map(({ name, type }) => ({
        name,
        type: type === 'number' || type === 'category' ? type : 'text',
      })),
      endpoints: contents.endpoints.map((endpoint) => endpoint.preview.name),
      emptyNames: table.columns.filter(({ type }) => type === 'empty').map(({ name }) => name),
      examsByDate: isByDate,
      featureNames: contents.features.map(({ name }) => name),
      rows,
      stated,
    },
  }
}
