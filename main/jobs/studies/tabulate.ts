import { join } from 'node:path'
import { InputError } from '../../contract/errors'
import type { JobInput, JobOutput } from '../../contract/jobs'
import type { ExamValues, FiledValues, PlanValues } from '../../contract/jobs/studies'
import { runFiles, type RunPlan } from '../../contract/run'
import type { CohortData } from '../../engine/validation/cohort-data'
import { writeDatasetFile } from '../../formats/dataset-file'
import { readSpool } from '../read-spool'
import { readPlan } from '../reports/stored'
import { acquisitionColumns, asDatasetColumn } from './acquisition'
import { writeFeatures } from './features-file'
import { outcomeOf, survivalOf } from './plan-imported'
import { type PlanTable, planTable } from './plan-table'
import { widenArms } from './widen-arms'

function cohortDataOf(plan: RunPlan, table: PlanTable): CohortData {
  const { rows, features, covariates, replicates, valuesOf } = table
  const known = rows.map(({ label, case: { survival } }) => ({ label, survival }))
  const survival = survivalOf(known)
  const use = plan.study.outcome?.use
  const volume = Float64Array.from(rows, ({ tumourVolumeMm3 }) => tumourVolumeMm3)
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

/** Each exam's values are read as they are asked for, so only the table itself is held. */
function tableFromFile(plan: RunPlan, filed: PlanValues<FiledValues>, path: string): PlanTable {
  return readSpool(path, (read) => {
    const examOf = ({ samples, span }: FiledValues): ExamValues => ({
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
}

export async function tabulate({
  folderPath,
  values,
  valuesPath,
  datasetPath,
}: JobInput<'studies.tabulate'>): Promise<JobOutput<'studies.tabulate'>> {
  const plan = await readPlan(folderPath)
  const table = tableFromFile(plan, values, valuesPath)
  if (table.rows.length === 0) {
    throw new InputError('No patient could be measured. The failures above give the causes.')
  }
  await writeFeatures(join(folderPath, runFiles.features), plan, table)
  await writeDatasetFile(datasetPath, cohortDataOf(plan, table))
  const names = table.features.map(({ name }) => name)
  return { arms: widenArms(plan.analysis.arms, plan.recipe, names) }
}
