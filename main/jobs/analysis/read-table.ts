import { InputError } from '../../contract/errors'
import type { AnalysisJobs } from '../../contract/jobs/analysis'
import { type Note, someOf } from '../../contract/messages'
import type { FlowStage } from '../../contract/report'
import type { AnalysisSettings } from '../../contract/results'
import type { RunPlan } from '../../contract/run'
import type { TrainingTable } from '../../contract/training-table'
import { placesOf } from '../../engine/statistics/descriptive'
import type { CohortData } from '../../engine/validation/cohort-data'
import { writeDatasetFile } from '../../formats/dataset-file'
import { readTableStudy } from '../../formats/training-table'
import { plannedFlow } from '../../report/facts/flow'
import type { Job } from '../job'
import { planRun } from '../studies/plan-run'
import { planTable } from '../studies/plan-table'
import { cohortDataOf } from '../studies/tabulate'

/** Lists all the features: by name if there are few, and otherwise grouped by prefix. */
function describeFeatures(names: readonly string[]): string {
  const families =
    names.length > 30 ? names.map((name) => name.replace(/([_-])[^_-]*$/, '$1*')) : names
  const listed = [...placesOf(families)].map(([family, places]) =>
    places.length > 1 ? `${family} (${places.length})` : names[places[0]],
  )
  return `Features (${names.length}): ${someOf(listed, 200)}.`
}

function describeRows({ cases, covariates, importedFeatures }: RunPlan): string[] {
  const people = placesOf(cases.map(({ patient }) => patient))
  const repeated = [...people].flatMap(([person, rows]) => (rows.length > 1 ? person : []))
  return [
    describeFeatures(importedFeatures),
    ...(covariates.length > 0 ? [`Covariates: ${covariates.join(', ')}.`] : []),
    `${cases.length} rows of ${people.size} patients.`,
    ...(repeated.length > 0
      ? [`Patients with several rows, which stay in one fold: ${someOf(repeated)}.`]
      : []),
  ]
}

/** Plans training on a table as a run on a cohort with no images. */
export async function planTraining(
  table: TrainingTable,
  analysis: AnalysisSettings,
  seed: number,
): Promise<{ data: CohortData; idName: string; notes: Note[]; flow: FlowStage[] }> {
  const { cohort, features, study, idName, notes } = await readTableStudy(table, analysis.subgroups)
  const { plan, problems } = planRun({
    study: { ...study, analysis, seed },
    cohort,
    tables: [features],
  })
  if (problems.length > 0)
    throw new InputError({
      cause: `${table.path} cannot be trained on.`,
      remedies: [],
      details: problems,
    })
  const data = cohortDataOf(plan, planTable(plan, []))
  const codes = new Map(cohort.patients.map(({ id, code }) => [id, code]))
  const ids = plan.cases.map(({ patientId }) => codes.get(patientId) ?? '')
  return {
    data: {
      ...data,
      dataset: table.vote ? { ...data.dataset, samples: ids } : data.dataset,
      sampleNames: ids,
      tableRows: plan.cases.map(({ examId }) => examId ?? 0),
    },
    idName,
    notes: [...notes, ...plan.notes, ...describeRows(plan)],
    flow: plannedFlow(plan, 'the table'),
  }
}

export const readTrainingTable: Job<AnalysisJobs['analysis.readTable']> = async ({
  table,
  settings,
  seed,
  datasetPath,
}) => {
  const { data, ...reading } = await planTraining(table, settings, seed)
  await writeDatasetFile(datasetPath, data)
  return reading
}
