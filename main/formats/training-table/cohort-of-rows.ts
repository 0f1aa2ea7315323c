import type { Clinical, Cohort, Patient } from '../../contract/cohort'
import type { ImportedFeatures } from '../../contract/jobs/studies'
import { mainEndpoint } from '../../contract/table-import'
import { levelsOf } from '../../engine/cohort/categories'
import { transpose } from '../../engine/learning/vectors'
import { placesOf } from '../../engine/statistics/descriptive'
import { byCode } from '../../rules/cohort-names'
import { categoriesOf, type TableColumn } from '../table'
import { valuesOf } from '../table/columns'
import type { TableSurvival } from '../table/survival'
import type { FeatureColumns } from './features'

/** Every list and column has an entry for each row of the table. */
interface Rows {
  readonly ids: readonly string[]
  readonly people: readonly string[]
  readonly rowNumbers: readonly number[]
  readonly variables: readonly TableColumn[]
  readonly survival: TableSurvival | undefined
  readonly features: FeatureColumns
}

function patientsOf({ ids, people, rowNumbers, variables, survival }: Rows): Patient[] {
  const cells = variables.map(valuesOf)
  const clinicalOf = (row: number): Clinical => ({
    variables: new Map(
      variables.flatMap(({ name }, j) => {
        const value = cells[j][row]
        return value === null ? [] : [[name, value] as const]
      }),
    ),
    survival: new Map(
      survival && !Number.isNaN(survival.days[row])
        ? [[mainEndpoint, { days: survival.days[row], event: survival.events[row] === 1 }]]
        : [],
    ),
  })
  // Share equal clinical records, to save memory. A table of voxels may have a million rows with
  // the same values.
  const shared = new Map<string, Clinical>()
  const sharedOf = (row: number): Clinical => {
    const key = JSON.stringify([
      cells.map((own) => own[row]),
      survival?.days[row],
      survival?.events[row],
    ])
    const clinical = shared.get(key) ?? clinicalOf(row)
    shared.set(key, clinical)
    return clinical
  }
  const noImages = { scans: [], segmentations: [], brainMask: null }
  return Array.from(placesOf(ids), ([code, rows]): Patient => {
    const exams = rows.map((row) => ({
      id: row,
      name: `row ${rowNumbers[row]}`,
      ...noImages,
      ...sharedOf(row),
    }))
    const [{ id, variables, survival }] = exams
    return { id, code, person: people[id], exclusion: null, exams, variables, survival }
  })
}

function featuresOf(
  { columns, vouched }: FeatureColumns,
  patients: readonly Patient[],
): ImportedFeatures {
  const levels = new Map(
    [...vouched].map((column) => [
      column.name,
      column.numbers ? null : levelsOf(categoriesOf(column)),
    ]),
  )
  const numbersOf = (column: TableColumn): Float64Array =>
    column.numbers ??
    Float64Array.from(categoriesOf(column), (value) =>
      value === null ? NaN : (levels.get(column.name)?.indexOf(value) ?? NaN),
    )
  const exams = patients.flatMap(({ id, exams }) => exams.map((exam) => [id, exam.id]))
  const values = transpose(columns.map(numbersOf), exams.length)
  return {
    name: 'table',
    featureNames: columns.map(({ name }) => name),
    vouched: [...levels].map(([name, own]) => ({ name, levels: own })),
    rows: exams.map(([patientId, examId]) => ({ patientId, examId, values: values[examId] })),
  }
}

/** The cohort that importing the rows would give. Each row is an exam, whose id is its index. */
export function cohortOfRows(rows: Rows): { cohort: Cohort; features: ImportedFeatures } {
  const patients = patientsOf(rows).sort(byCode)
  return {
    cohort: {
      id: 0,
      name: 'table',
      parentId: null,
      labels: [],
      variables: rows.variables.map(({ name, numbers }) => ({
        name,
        type: numbers ? 'number' : 'category',
      })),
      endpoints: rows.survival ? [mainEndpoint] : [],
      patients,
    },
    features: featuresOf(rows.features, patients),
  }
}
