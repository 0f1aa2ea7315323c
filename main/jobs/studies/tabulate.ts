import { join } from 'node:path'
import { InputError } from '../../contract/errors'
import type { JobInput, JobOutput } from '../../contract/jobs'
import type { ExamValues, SpooledValues, PlanValues } from '../../contract/jobs/studies'
import { causeOf } from '../../contract/messages'
import { type Copies, runFiles, type RunPlan } from '../../contract/run'
import { guardRows } from '../../engine/cohort/guard'
import type { CohortData } from '../../engine/validation/cohort-data'
import { writeDatasetFile } from '../../formats/dataset-file'
import { readSpool } from '../read-spool'
import { readPlan } from '../reports/stored'
import { acquisitionColumns, asDatasetColumn } from './acquisition'
import { writeFeatures } from './features-file'
import { outcomeOf, type PlanTable, planTable, survivalOf } from './plan-table'
import { widenArms } from './widen-arms'

const noCopies: Copies = { patients: 0, notes: [] }

/** Each row's tumour volume: from the column that the plan names, or else as measured. */
function volumeOf({ volume }: RunPlan, { rows, features, valuesOf }: PlanTable): Float64Array {
  if (volume === undefined) return Float64Array.from(rows, ({ tumourVolumeMm3 }) => tumourVolumeMm3)
  const feature = features.find(({ name }) => name === volume)
  return feature?.values ?? Float64Array.from(valuesOf(volume), (value) => Number(value ?? NaN))
}

/**
 * Merges patients whose measured features show that they are duplicates, such as one scan saved
 * twice. The plan cannot detect these.
 */
function withCopiesMerged(table: PlanTable): { table: PlanTable; copies: Copies } {
  const before = table.rows.map((row) => row.case.patient)
  const { people, notes } = guardRows({
    names: table.rows.map((row) => row.case.name),
    people: before,
    columns: table.features,
  })
  const rows = table.rows.map((row, n) => ({ ...row, case: { ...row.case, patient: people[n] } }))
  const patients = new Set(before).size - new Set(people).size
  return { table: { ...table, rows }, copies: { patients, notes: notes.map(causeOf) } }
}

export function cohortDataOf(plan: RunPlan, table: PlanTable): CohortData {
  const { rows, features, covariates, replicates, valuesOf } = table
  const known = rows.map(({ label, case: { survival } }) => ({ label, survival }))
  const survival = survivalOf(known)
  const use = plan.study.outcome?.use
  const volume = volumeOf(plan, table)
  return {
    dataset: {
      rowCount: rows.length,
      columns: [...features, ...covariates],
      sites: plan.site === null ? undefined : valuesOf(plan.site).map(String),
      patients: rows.map((row) => row.case.patient),
      samples: rows.map(({ sample }) => sample),
      outcome: outcomeOf(plan, known),
      replicates: replicates.length > 0 ? replicates : undefined,
    },
    readerReplicates: table.readerReplicates,
    volume: volume.every(Number.isNaN) ? undefined : volume,
    acquisition: acquisitionColumns(
      plan,
      rows.map((row) => row.case.readings.at(0)),
    ).map(asDatasetColumn),
    survival: use === 'classes' && !survival.days.every(Number.isNaN) ? survival : undefined,
    variables: plan.analysis.subgroups.map((name) => ({
      name,
      values: valuesOf(name).map((value) => (value === null ? null : String(value))),
    })),
  }
}

/**
 * Builds the table of features. Each exam's values are read from the spool on demand, to save
 * memory.
 */
export function measuredTable(
  plan: RunPlan,
  filed: PlanValues<SpooledValues>,
  path: string,
): PlanTable {
  const table = readSpool(path, (read) => {
    const examOf = ({ samples, span }: SpooledValues): ExamValues => ({
      samples,
      get values() {
        return new Float64Array(read(span))
      },
    })
    return planTable(
      plan,
      filed.map((byMargin) => byMargin?.map(examOf) ?? null),
    )
  })
  if (table.rows.length > 0) return table
  throw new InputError('No patient could be measured. The failures above give the causes.')
}

export async function tabulate({
  folderPath,
  values,
  valuesPath,
  datasetPath,
}: JobInput<'studies.tabulate'>): Promise<JobOutput<'studies.tabulate'>> {
  const plan = await readPlan(folderPath)
  const measured = measuredTable(plan, values, valuesPath)
  const { table, copies } =
    plan.exams.length > 0 ? withCopiesMerged(measured) : { table: measured, copies: noCopies }
  await writeFeatures(join(folderPath, runFiles.features), plan, table)
  await writeDatasetFile(datasetPath, cohortDataOf(plan, table))
  const names = table.features.map(({ name }) => name)
  return { arms: widenArms(plan.analysis.arms, plan.recipe, names), copies }
}
