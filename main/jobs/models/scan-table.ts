import type { CaseSource, ScanCase } from '../../contract/jobs/models'
import type { Input } from '../../engine/model/inputs'
import {
  type ExamRecord,
  featureColumnsFrom,
  presenceColumn,
  rowOrigins,
} from '../../engine/study/tabulate'
import { typeColumns } from '../../formats/table/columns'
import { RawColumn } from '../../formats/table/raw-column'
import type { Table, TableColumn } from '../../formats/table/table'
import { acquisitionColumns } from '../studies/acquisition'
import { cellsOf } from '../studies/features-file'

interface Row {
  readonly case: ScanCase
  readonly sample: string
  readonly label: string
  readonly failure: string | null
  /** The row's index among the measured rows. */
  readonly place: number | null
}

/**
 * Converts measured scans to the table that a run would write, so that scans and tables are then
 * read by the same code.
 */
export function scanTable(
  { plan, values, failures }: Exclude<CaseSource, { path: string }>,
  inputs: readonly Input[],
): { table: Table; ids: TableColumn; failures: (string | null)[] } {
  const reasons = new Map(failures.map(({ patient, reason }) => [patient, reason]))
  const records: ExamRecord[] = []
  let measured = 0
  const rows = plan.cases.flatMap((item): Row[] => {
    const { name, reading, failure } = item
    const single = { case: item, sample: name, label: '', failure, place: null }
    if (!reading) return [single]
    const read = [reading.exam, reading.baseline].filter((exam) => exam !== null)
    const failed = read.find((exam) => !values[exam])
    if (failed !== undefined)
      return [{ ...single, failure: reasons.get(plan.exams[failed].subject) ?? 'Not measured' }]
    const [exam, baseline = null] = read.flatMap((own) => values[own]?.at(0) ?? [])
    records.push({ exam, baseline })
    const origins = rowOrigins([{ exam, baseline }])
    if (origins.length === 0)
      return [{ ...single, failure: 'Its region is empty, so nothing was measured' }]
    return origins.map(({ sample }) => {
      const label = plan.exams[reading.exam].labels.find(({ value }) => value === sample.label)
      return {
        ...single,
        ...(label && { sample: `${name} ${label.name}`, label: label.name }),
        place: measured++,
      }
    })
  })

  const wanted = new Set(inputs.map(({ name }) => name))
  const origins = rowOrigins(records)
  const read = [
    ...featureColumnsFrom(plan.recipe, origins, records),
    ...plan.recipe.regions.map(({ name }) => presenceColumn(name, origins)),
  ].filter(({ name }) => wanted.has(name))
  const volumes = Float64Array.from(origins, ({ sample }) => sample.tumourVolumeMm3)
  const atRows = (own: Float64Array): Float64Array =>
    Float64Array.from(rows, ({ place }) => (place === null ? NaN : own[place]))
  const categories = read.filter(({ levels }) => levels)
  const features = [
    ...read.filter(({ levels }) => !levels),
    { name: 'tumour volume', values: volumes },
  ].map(({ name, values: own }): TableColumn => ({
    name,
    type: 'number',
    texts: [],
    numbers: atRows(own),
  }))
  const labelled = plan.exams.some(({ sampleLabels }) => sampleLabels)
  const plain = rows.every((row) => row.sample === row.case.patient) && !labelled
  const texts = [
    ...(plain ? [] : [{ name: 'sample', texts: rows.map(({ sample }) => sample) }]),
    { name: 'patient', texts: rows.map((row) => row.case.patient) },
    ...(labelled ? [{ name: 'class', texts: rows.map(({ label }) => label) }] : []),
    ...plan.columns.map((name, n) => ({ name, texts: rows.map((row) => row.case.cells[n]) })),
    ...categories.map((column) => ({
      name: column.name,
      texts: cellsOf({ ...column, values: atRows(column.values) }).map((cell) =>
        String(cell ?? ''),
      ),
    })),
    ...acquisitionColumns(
      plan,
      rows.map((row) => row.case.reading),
    ).map(({ name, cells }) => ({ name, texts: cells.map((cell) => String(cell ?? '')) })),
  ]
  const { columns, numberOf } = typeColumns(
    texts.map((column) => RawColumn.of(column.name, column.texts)),
    {
      path: plan.source,
      decimal: 'point',
      semicolons: false,
    },
  )
  return {
    table: {
      path: plan.source,
      columns: [...columns, ...features],
      rowCount: rows.length,
      rowNumbers: rows.map((_, row) => row + 1),
      numberOf,
      notes: plan.notes,
    },
    ids: columns[0],
    failures: rows.map(({ failure }) => failure),
  }
}
