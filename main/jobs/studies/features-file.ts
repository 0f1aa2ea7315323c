import type { RunFeatures } from '../../contract/api/studies'
import { groupBy } from '../../rules/group-by'
import type { JobInput } from '../../contract/jobs'
import type { RunPlan } from '../../contract/run'
import type { Column } from '../../engine/learning/dataset'
import { mergeRows } from '../../engine/study/measure-exam'
import { volumeName } from '../../engine/validation/reference/variables'
import { readTable, writeTable } from '../../formats/table'
import type { PlanTable, TableRow } from './plan-table'

type Cell = string | number | null

/**
 * The columns that identify a row. After them come the features, the covariates and the tumour
 * volume.
 */
const leadingNames = ['sample', 'patient', 'row', 'class', 'survival_days', 'event', 'site']

function leadingColumns(plan: RunPlan, { rows, valuesOf }: PlanTable): [string, Cell[]][] {
  const column = (name: string, cell: (row: TableRow) => Cell): [string, Cell[]] => [
    name,
    rows.map(cell),
  ]
  const outcome =
    plan.study.outcome?.use === 'survival'
      ? [
          column('survival_days', (row) => row.case.survival?.days ?? null),
          column('event', (row) => Number(row.case.survival?.event)),
        ]
      : [column('class', ({ label }) => (label === null ? null : plan.classes[label]))]
  return [
    column('sample', ({ sample }) => sample),
    column('patient', (row) => row.case.patient),
    ...(rows.some(({ row }) => row > 0) ? [column('row', ({ row }) => row)] : []),
    ...(plan.study.outcome ? outcome : []),
    ...(plan.site === null ? [] : [['site', valuesOf(plan.site)] as [string, Cell[]]]),
  ]
}

/** A column's numbers, or the names of its categories. Null is missing. */
export function cellsOf({ values, levels }: Omit<Column, 'role'>): Cell[] {
  return Array.from(values, (value) => (Number.isNaN(value) ? null : (levels?.[value] ?? value)))
}

/** The tumour volume in mm³ for the reference model. Omitted if another column already has it. */
function volumeColumns(
  plan: RunPlan,
  { rows, features, covariates }: PlanTable,
): [string, Cell[]][] {
  const isMeasured = plan.study.outcome && plan.volume === undefined && plan.exams.length > 0
  const isTaken = [...features, ...covariates].some(({ name }) => name.toLowerCase() === volumeName)
  if (!isMeasured || isTaken) return []
  const values = Float64Array.from(rows, ({ tumourVolumeMm3 }) => tumourVolumeMm3)
  return [[volumeName, cellsOf({ name: volumeName, values })]]
}

export async function writeFeatures(path: string, plan: RunPlan, table: PlanTable): Promise<void> {
  const columns: [string, ArrayLike<Cell>][] = [
    ...leadingColumns(plan, table),
    ...table.features.map((column): [string, ArrayLike<Cell>] => [
      column.name,
      column.levels ? cellsOf(column) : column.values,
    ]),
    ...table.covariates.map(({ name }): [string, Cell[]] => [name, table.valuesOf(name)]),
    ...volumeColumns(plan, table),
  ]
  function* rows(): Generator<Cell[]> {
    for (const row of table.rows.keys()) yield columns.map(([, cells]) => cells[row])
  }
  await writeTable(path, { header: columns.map(([name]) => name), rows: rows() })
}

export async function readFeatures({
  path,
}: JobInput<'studies.readFeatures'>): Promise<RunFeatures> {
  const { columns, rowCount } = await readTable(path, { decimal: 'point' })
  const [sample, patient] = columns
  const numeric = columns.flatMap(({ name, numbers }) =>
    numbers && ![...leadingNames, volumeName].includes(name) ? [{ name, numbers }] : [],
  )
  const rows = Array.from({ length: rowCount }, (_, row) => row)
  const samples = [...groupBy(rows, (row) => sample.texts[row]).values()]
  const means = samples.map((own) =>
    mergeRows(
      own.map((row) => Float64Array.from(numeric, ({ numbers }) => numbers[row])),
      'mean',
    ),
  )
  return {
    samples: samples.map(([row]) => ({ name: sample.texts[row], patient: patient.texts[row] })),
    columns: numeric.map(({ name }, n) => ({
      name,
      values: Float64Array.from(means, (mean) => mean[n]),
    })),
  }
}
