import { InputError } from '../../contract/errors'
import { type Message, message, someOf } from '../../contract/messages'
import type { PlannedCase, RunPlan } from '../../contract/run'
import type { Recipe } from '../../contract/study'
import { Random } from '../../engine/statistics/random'
import { featureColumnsOf } from '../../engine/study/columns'
import { allSequences, partsOf, readsScans } from '../../engine/study/protocol'
import { analysisProblems } from '../../engine/validation/check'
import type { CohortData } from '../../engine/validation/cohort-data'
import { type Findings, sameText } from './findings'
import { outcomeOf, valuesIn } from './plan-table'
import { widenArms } from './widen-arms'

/**
 * The names of the image features. Null if the sequences are not yet known, or the recipe has a
 * problem.
 */
export function measuredNames(recipe: Recipe, { problems }: Findings): string[] | null {
  if (readsScans(recipe) && allSequences(recipe).length === 0) return null
  try {
    return featureColumnsOf(recipe).map(({ name }) => name)
  } catch (error) {
    if (!(error instanceof InputError)) throw error
    problems.push(error.note)
    return null
  }
}

/** The samples: one per case, or one per label of each case if the study classifies labels. */
function samplesOf(
  { study, exams, classes }: RunPlan,
  cases: readonly PlannedCase[],
): PlannedCase[] {
  if (study.outcome?.use !== 'labels') return [...cases]
  return cases.flatMap((item) => {
    const { labels, sampleLabels } = exams[item.readings[0].exam]
    return labels
      .filter(({ value }) => sampleLabels?.includes(value))
      .map(({ name, value }) => ({
        ...item,
        name: `${item.name} ${name}`,
        label: classes.findIndex(
          (outcomeClass) => sameText(outcomeClass, name) || sameText(outcomeClass, value),
        ),
      }))
  })
}

function cohortOf(plan: RunPlan, samples: readonly PlannedCase[]): CohortData {
  const valuesOf = (variable: string): (string | null)[] =>
    valuesIn(plan, samples, variable).map((value) => value?.toString() ?? null)
  return {
    dataset: {
      rowCount: samples.length,
      columns: [],
      sites: plan.site === null ? undefined : valuesOf(plan.site).map(String),
      patients: samples.map(({ patient }) => patient),
      samples: samples.map(({ name }) => name),
      outcome: outcomeOf(plan, samples),
    },
    variables: [...new Set([...plan.covariates, ...plan.analysis.subgroups])].map((name) => ({
      name,
      values: valuesOf(name),
    })),
  }
}

function sharedNames(names: readonly string[]): Message[] {
  const seen = new Set<string>()
  const shared = names.filter((name) => seen.has(name) || !seen.add(name))
  if (shared.length === 0) return []
  const cause = `Two of the study's features and covariates have one name: ${someOf(shared)}.`
  return [message(cause, { action: 'Leave out one of them', setting: 'covariates' })]
}

/**
 * Finds, before any exam is measured, the problems that would stop the analysis. `cases` and
 * `measured` (the image features' names) are null if other problems leave them unknown.
 */
export function checkPlannedAnalysis(
  plan: RunPlan,
  cases: readonly PlannedCase[] | null,
  measured: readonly string[] | null,
): Message[] {
  const { study, recipe, covariates, marginsMm } = plan
  if (!study.outcome) return []
  const samples = cases && samplesOf(plan, cases)
  const columns = measured && [
    ...[...measured, ...plan.importedFeatures].map((name) => ({ name, role: 'feature' as const })),
    ...covariates.map((name) => ({ name, role: 'covariate' as const })),
  ]
  const measures = recipe.measurements.length > 0
  const isPlanned = plan.cases.length > 0
  const reread = samples?.filter(({ readings }) => readings.length > 1).length ?? 0
  const secondReadings = study.replicates.readers ? (isPlanned ? reread : Infinity) : 0
  const outline = {
    kind: study.outcome.use === 'survival' ? ('survival' as const) : ('classes' as const),
    // If there are no columns, the plan has already reported that problem.
    columns: columns?.length ? columns : null,
    cohort: samples && cohortOf(plan, samples),
    // A site variable that the cohort lacks is reported separately.
    hasSites: study.site !== undefined,
    replicatedRows: !measures ? 0 : marginsMm.length > 1 ? Infinity : secondReadings,
    mayGainRows: partsOf(recipe).some(({ kind, choice }) => kind.merge(choice) === null),
  }
  const arms = measured ? widenArms(plan.analysis.arms, recipe, measured) : plan.analysis.arms
  return [
    ...sharedNames(columns?.map(({ name }) => name) ?? []),
    ...analysisProblems(outline, { ...plan.analysis, arms }, new Random(study.seed)),
  ]
}
