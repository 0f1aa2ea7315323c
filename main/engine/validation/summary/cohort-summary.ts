import { mean } from '../../statistics/descriptive'
import { classPatients } from '../enough-patients'
import { finiteOrNull } from '../scoring/discrimination'
import type { Plan } from '../plan'
import type { Cohort, FeatureValues } from '../results'
import { sampleSurvival } from '../scoring/risk-groups'
import { countPatients } from '../splitting/samples'

const mostFeaturesShown = 30

export function cohortOf(plan: Plan): Cohort {
  const { dataset } = plan.data
  const { ids, patients, outcome } = plan.samples
  const survival = sampleSurvival(plan)
  const covariates = dataset.columns
    .filter(({ role }) => role === 'covariate')
    .map(({ name }) => name)
  const isKnown = (i: number): boolean => Number.isFinite(survival?.days[i])
  return {
    kind: outcome.kind,
    classes: outcome.kind === 'classes' ? outcome.classes : [],
    classPatients: classPatients(dataset),
    patients: new Set(patients).size,
    events: survival ? countPatients(plan.samples, (i) => isKnown(i) && survival.events[i]) : null,
    rows: dataset.rowCount,
    features: dataset.columns.length - covariates.length,
    covariates,
    sites: [...new Set(dataset.sites)].sort(),
    samples: ids.map((id, i) => ({
      id,
      patient: patients[i],
      ...(outcome.kind === 'classes' && { label: outcome.labels[i] }),
      ...(survival && isKnown(i) && { days: survival.days[i], event: survival.events[i] === 1 }),
    })),
  }
}

/** The values of the first numeric features among `names`. */
export function featureValuesOf(
  { data, samples }: Plan,
  names: readonly string[],
): FeatureValues[] {
  const features = new Map(
    data.dataset.columns
      .filter(({ role, levels }) => role === 'feature' && !levels)
      .map((column) => [column.name, column]),
  )
  return [...new Set(names)]
    .flatMap((name) => features.get(name) ?? [])
    .slice(0, mostFeaturesShown)
    .map(({ name, values }) => ({
      name,
      values: samples.rows.map((rows) =>
        finiteOrNull(mean(rows.map((row) => values[row]).filter(Number.isFinite))),
      ),
    }))
}
