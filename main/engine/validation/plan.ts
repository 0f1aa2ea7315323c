import type { Column } from '../learning/dataset'
import { placesOf } from '../statistics/descriptive'
import { Random } from '../statistics/random'
import { entryOf } from '../table'
import { checkAnalysis } from './check'
import { type Arm, armsOf } from './fitting/arms'
import { type CohortData, takeCohort } from './cohort-data'
import { shortfallOf } from './enough-patients'
import type { Fold } from './splitting/folds'
import type { SurvivalCut } from './results'
import { type SampledRows, samplesOf } from './splitting/samples'
import { schemes, splitRepeat } from './splitting/schemes'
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

export interface Baseline {
  readonly name: string
  readonly columns: readonly Column[]
}

/** The analysis of one set of patients, with every default filled in. */
export interface Plan {
  readonly data: CohortData
  readonly samples: SampledRows
  readonly settings: AnalysisSettings
  readonly arms: readonly Arm[]
  /** By arm, then by model. */
  readonly candidates: readonly Candidate[]
  readonly baselines: readonly Baseline[]
  readonly random: Random
}

export interface SubgroupPlan {
  readonly variable: string
  readonly level: string
  /** Its rows in the whole cohort. */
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

function baselinesOf({ dataset, volume, clinicalFeatures = [] }: CohortData): Baseline[] {
  const role = 'covariate' as const
  const clinical = dataset.columns
    .filter((column) => column.role === role || clinicalFeatures.includes(column.name))
    .map((column) => ({ ...column, role }))
  // The cube root, a length, is far less skewed than the volume.
  const size = volume?.some(Number.isFinite)
    ? [{ name: 'volume', role, values: volume.map(Math.cbrt) }]
    : []
  return [
    { name: 'no information', columns: [] },
    ...(clinical.length > 0 ? [{ name: 'clinical only', columns: clinical }] : []),
    ...(size.length > 0 ? [{ name: 'volume only', columns: size }] : []),
  ]
}

function planOf(data: CohortData, given: AnalysisSettings, random: Random): Plan {
  const { columns, outcome } = data.dataset
  const samples = samplesOf(data.dataset, data.sampleNames)
  const models = namedModels(given.models, outcome.kind)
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
    baselines: baselinesOf(data),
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
      const oneSite =
        validation[0].use === 'leave-one-site-out' && new Set(own.dataset.sites).size < 2
      return {
        variable,
        level,
        rows,
        plan,
        shortfall: oneSite ? 'it has only one site' : shortfallOf(own.dataset),
      }
    })
}

/** Checks the settings against the data, so that a mistake is reported before any model is fitted. */
export function planAnalysis(
  source: CohortData,
  settings: AnalysisSettings,
  seed: number,
): Analysis {
  checkAnalysis(source, settings, seed)
  const { data, survivalCut } =
    settings.survivalCut === undefined
      ? { data: source, survivalCut: null }
      : cutSurvival(source, settings.survivalCut)
  const whole = planOf(data, settings, new Random(seed))
  const subgroups = settings.subgroups.flatMap((variable) => subgroupsOf(whole, variable))
  return { seed, whole, subgroups, survivalCut }
}

export function foldsOf({ data, settings, random }: Plan, scheme: number, repeat: number): Fold[] {
  return splitRepeat(data.dataset, settings.validation[scheme], repeat, random)
}

export function isPooled({ settings }: Plan, scheme: number): boolean {
  return entryOf(schemes, settings.validation[scheme].use).pooled
}
