import { naturally } from '../../../engine/natural-order'
import type { FeatureNamer } from '../feature-names'
import { isFeatureCell, type Table, tableIfAny, usualPrintedRows } from './table'

export const featureIdsTableId = 'feature-ids'

/** Wraps a namer to record the ids that it is asked for. */
export function recording(nameOf: FeatureNamer, asked: Set<string>): FeatureNamer {
  return (id) => {
    asked.add(id)
    return nameOf(id)
  }
}

/** The table that maps readable names to ids, for the features in `drawn` and in `tables`. */
export function featureIdsTable(
  drawn: Iterable<string>,
  tables: readonly Table[],
  nameOf: FeatureNamer,
): Table[] {
  const printed = tables.flatMap(({ rows, printedRows = usualPrintedRows }) =>
    rows.slice(0, printedRows).flatMap((row) => row.filter(isFeatureCell).map(({ id }) => id)),
  )
  const rows = [...new Set([...drawn, ...printed])]
    .map((id) => [nameOf(id), id])
    // A user's own column, or a level of one, needs no explanation.
    .filter(([name, id]) => name !== id && name !== id.replace('=', ': '))
    .sort(([a], [b]) => naturally(a, b))
  return tableIfAny({
    id: featureIdsTableId,
    title: 'Names and ids of the features',
    caption: 'Figures and tables show the name. Data files and model files use the id.',
    section: 'features',
    columns: [
      ['Name', 'text'],
      ['Id', 'text'],
    ],
    rows,
    printedRows: Infinity,
  })
}
