import { groupBy } from '../../rules/group-by'
import type { ReportJobs } from '../../contract/jobs/reports'
import { causeOf } from '../../contract/messages'
import type { RunFacts } from '../../contract/report'
import type { RunPlan } from '../../contract/run'
import { upgradeAnalysis } from '../../rules/upgrade-recipe'
import type { Column } from '../../engine/learning/dataset'
import { mean, placesOf, sum } from '../../engine/statistics/descriptive'
import { allSequences } from '../../engine/study/protocol'
import { anySynthetic } from '../../engine/synthetic/patient-ids'
import { inChosenLevels, withChosenLevels } from '../../engine/validation/clinical-levels'
import type { CohortData } from '../../engine/validation/cohort-data'
import { readDatasetFile } from '../../formats/dataset-file'
import { type Characteristic, characteristicsOf } from '../../report/facts/characteristics'
import { directionCorrelations } from '../../report/facts/directions'
import { flowOf, plannedFlow } from '../../report/facts/flow'
import { pictureRequests } from '../../report/facts/picture-requests'
import type { Job } from '../job'
import { readAccount, readPlan, readResults } from './stored'

function tableVariables({ dataset, variables = [] }: CohortData): Characteristic[] {
  const rows = placesOf(dataset.patients)
  const covariates = dataset.columns
    .filter(({ role }) => role === 'covariate')
    .map(({ name, values, levels }) => ({
      name,
      values: Array.from(values, (value) =>
        Number.isNaN(value) ? null : (levels?.[value] ?? value),
      ),
    }))
  const others = variables.filter(
    ({ name }) => !covariates.some((covariate) => covariate.name === name),
  )
  return [
    ...covariates,
    ...others,
    ...(dataset.sites ? [{ name: 'Site', values: dataset.sites }] : []),
  ].map(({ name, values }) => ({
    name,
    valueOf: (patient) => values[rows.get(patient)?.[0] ?? 0],
  }))
}

export function planVariables({
  variables,
  cases,
  study: { outcome },
  analysis,
}: RunPlan): Characteristic[] {
  const rows = placesOf(cases.map(({ patient }) => patient))
  const { levels } = upgradeAnalysis(analysis)
  return variables.flatMap(({ name, type }, n) => {
    // Free text may identify a patient.
    if (type === 'text' || (outcome?.use === 'classes' && outcome.variable === name)) return []
    const given = cases.map(({ values }) => values[n])
    const values =
      inChosenLevels({ name, values: given.map((value) => value?.toString() ?? null) }, levels) ??
      given
    return { name, valueOf: (patient) => values[rows.get(patient)?.[0] ?? -1] ?? null }
  })
}

function tumourVolumes({ dataset, volume }: CohortData): Characteristic[] {
  const rows = placesOf(dataset.patients)
  const valueOf = (patient: string): number | null => {
    const cubicMm = volume?.[rows.get(patient)?.[0] ?? 0] ?? NaN
    return Number.isNaN(cubicMm) ? null : cubicMm / 1000
  }
  return volume ? [{ name: 'Tumour volume, ml', valueOf }] : []
}

function voxelSizes({ exams, mainExamCount, recipe }: RunPlan): RunFacts['voxels'] {
  const scans = exams.slice(0, mainExamCount).flatMap((exam) => exam.scans)
  return [...groupBy(scans, ({ sequence }) => sequence)]
    .filter(([sequence]) => allSequences(recipe).includes(sequence))
    .map(([sequence, own]) => ({
      sequence,
      scans: own.length,
      spacingMm: [0, 1, 2].map((axis) => {
        const sorted = Float64Array.from(own, ({ grid }) => grid.spacingMm[axis]).sort()
        return [sorted[0], sorted[sorted.length - 1]] as const
      }),
    }))
}

export function runFactsOf(
  plan: RunPlan,
  { id, configurations }: Pick<RunFacts, 'id' | 'configurations'>,
  features: readonly Column[],
): Omit<RunFacts, 'account'> {
  const { study, recipe } = plan
  const { outcome = null, replicates, featureTables } = study
  return {
    id,
    outcome,
    recipe,
    replicates,
    featureTables,
    configurations,
    masks: plan.masks,
    voxels: voxelSizes(plan),
    directions: directionCorrelations(recipe, features),
    plates: [],
    curves: [],
  }
}

export const gather: Job<ReportJobs['reports.gather']> = async ({
  folderPath,
  datasetPath,
  source,
}) => {
  const results = await readResults(folderPath)
  const data = withChosenLevels(await readDatasetFile(datasetPath), results.settings.levels)
  const { columns, patients, samples } = data.dataset
  const { cohort } = results
  const features = columns.filter(({ role }) => role === 'feature')
  const kept = new Set(cohort.samples.map(({ patient }) => patient))
  const analysed = [...patients.keys()].filter((row) => kept.has(patients[row]))
  const missingIn = (role: Column['role']): number =>
    sum(
      columns
        .filter((column) => column.role === role)
        .map(({ values }) => analysed.filter((row) => !Number.isFinite(values[row])).length),
    )
  const common = {
    format: 1,
    synthetic: anySynthetic(patients),
    values: {
      all: analysed.length * features.length,
      missing: missingIn('feature'),
      missingCovariates: missingIn('covariate'),
    },
  } as const
  const measured = new Set(patients).size
  if ('tableName' in source) {
    const { tableName, target, notes, flow } = source
    const facts = {
      ...common,
      name: `Predicting ${target ?? 'survival'}`,
      question: '',
      source: tableName,
      target,
      notes,
      flow: flowOf(results, flow, measured),
      characteristics: characteristicsOf(cohort, tableVariables(data)),
      run: null,
    }
    return { facts, requests: [] }
  }

  const { copies } = source
  const [plan, account] = [await readPlan(folderPath), await readAccount(folderPath)]
  const { study } = plan
  const { outcome } = study
  const rows = placesOf(samples)
  const valuesOf = (feature: string): number[] => {
    const values = features.find(({ name }) => name === feature)?.values
    return cohort.samples.map((sample) =>
      mean((rows.get(sample.id) ?? []).map((row) => values?.[row] ?? NaN).filter(Number.isFinite)),
    )
  }
  const facts = {
    ...common,
    name: study.name,
    question: study.question,
    source: plan.cohort.name,
    target:
      outcome?.use === 'classes'
        ? outcome.variable
        : outcome?.use === 'survival'
          ? (outcome.endpoint ?? null)
          : null,
    notes: [...plan.notes.map(causeOf), ...copies.notes],
    flow: flowOf(results, plannedFlow(plan, 'the cohort'), measured, copies.patients),
    characteristics: characteristicsOf(cohort, [
      ...planVariables(plan),
      ...(outcome?.use === 'labels' || plan.volume !== undefined ? [] : tumourVolumes(data)),
    ]),
    run: runFactsOf(plan, source, features),
  }
  return { facts, requests: pictureRequests(plan, account, results, valuesOf) }
}
