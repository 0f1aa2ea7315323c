import { placesOf } from '../statistics/descriptive'
import { Random } from '../statistics/random'
import { entryOf } from '../table'
import { checkAnalysis, problemsOf } from './check'
import { withChosenLevels } from './clinical-levels'
import { type Arm, armsOf } from './fitting/arms'
import { type CohortData, takeCohort } from './cohort-data'
import { shortfallOf } from './enough-patients'
import type { Fold } from './splitting/folds'
import { hasReference } from './reference/variables'
import type { SurvivalCut } from './results'
import { type SampledRows, samplesOf } from './splitting/samples'
import { schemes, splitRepeat, withFoldsForReference } from './splitting/schemes'
import type { AnalysisSettings } from './settings'
import { cutSurvival } from './survival-classes'
import { defaultHorizons } from './scoring/survival-scores'
import { type NamedModel, namedModels, type Variant, variantsOf } from './fitting/variants'

/** One model on one arm. */
export interface Candidate {
  readonly arm: Arm
  readonly model: NamedModel
  readonly variants: readonly Variant[]
}

/** The analysis of one set of patients, with every default filled in. */
export interface Plan {
  readonly data: CohortData
  readonly samples: SampledRows
  readonly settings: AnalysisSettings
  readonly arms: readonly Arm[]
  /** By arm, then by model. */
  readonly candidates: readonly Candidate[]
  readonly random: Random
}

export interface SubgroupPlan {
  readonly variable: string
  readonly level: string
  /** The subgroup's rows in the whole cohort. */
  readonly rows: readonly number[]
  readonly plan: Plan
  /** Why it cannot be validated on its own. */
  readonly shortfall?: string
}

export interface Analysis {
  readonly seed: number
  readonly whole: Plan
  readonly subgroups: readonly SubgroupPlan[]
  readonly survivalCut: SurvivalCut | null
}

export function planOf(data: CohortData, given: AnalysisSettings, random: Random): Plan {
  const { columns } = data.dataset
  const samples = samplesOf(data.dataset, data.sampleNames)
  const models = namedModels(given.models)
  const variants = models.map(variantsOf)
  const arms = armsOf(given.arms, columns)
  const chosenDays = [...new Set(given.horizonsDays)].sort((a, b) => a - b)
  const horizonsDays =
    samples.outcome.kind === 'classes'
      ? []
      : chosenDays.length > 0
        ? chosenDays
        : defaultHorizons(samples.outcome)
  return {
    data,
    samples,
    settings: { ...given, models, horizonsDays },
    arms,
    candidates: arms.flatMap((arm) =>
      models.map((model, m) => ({ arm, model, variants: variants[m] })),
    ),
    random,
  }
}

function subgroupsOf({ data, settings, random }: Plan, variable: string): SubgroupPlan[] {
  const values = data.variables?.find(({ name }) => name === variable)?.values ?? []
  const levels = [...placesOf(values)].flatMap(([level, rows]) =>
    level === null ? [] : [{ level, rows }],
  )
  return levels
    .sort((a, b) => (a.level < b.level ? -1 : 1))
    .map(({ level, rows }) => {
      const own = takeCohort(data, rows)
      const validation = settings.validation.slice(0, 1)
      const plan = planOf(
        own,
        { ...settings, validation, importance: false },
        random.fork(`${variable}=${level}`),
      )
      const alone = { ...plan.settings, survivalCut: undefined, levels: [], subgroups: [] }
      const obstacle = problemsOf(own, alone, plan.random).at(0)?.cause.replace(/\.$/, '')
      return { variable, level, rows, plan, shortfall: shortfallOf(own.dataset) ?? obstacle }
    })
}

/** Checks the settings against the data, so that a mistake is reported before any model is fitted. */
export function planAnalysis(
  source: CohortData,
  settings: AnalysisSettings,
  seed: number,
): Analysis {
  checkAnalysis(source, settings, new Random(seed))
  const recoded = withChosenLevels(source, settings.levels)
  const { data, survivalCut } =
    settings.survivalCut === undefined
      ? { data: recoded, survivalCut: null }
      : cutSurvival(recoded, settings.survivalCut)
  const validation = hasReference(data)
    ? withFoldsForReference(settings.validation)
    : settings.validation
  const whole = planOf(data, { ...settings, validation }, new Random(seed))
  const subgroups = settings.subgroups.flatMap((variable) => subgroupsOf(whole, variable))
  return { seed, whole, subgroups, survivalCut }
}

export function foldsOf({ data, settings, random }: Plan, scheme: number, repeat: number): Fold[] {
  return splitRepeat(data.dataset, settings.validation[scheme], repeat, random)
}

export function isPooled({ settings }: Plan, scheme: number): boolean {
  return entryOf(schemes, settings.validation[scheme].use).pooled
}

/** The first scheme that compares patients within folds, or -1 if all are pooled. */
export function firstUnpooledScheme(plan: Plan): number {
  return plan.settings.validation.findIndex((_, scheme) => !isPooled(plan, scheme))
}

/** The scheme on whose folds added value is judged. */
export function referenceScheme(plan: Plan): number {
  return hasReference(plan.data) ? firstUnpooledScheme(plan) : 0
}
