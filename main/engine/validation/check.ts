import { InputError } from '../input-error'
import type { Column, SurvivalOutcome } from '../learning/dataset'
import type { OutcomeKind } from '../learning/entries'
import { pipelineProblems } from '../learning/obstacles'
import type { NewSite, Prospect } from '../learning/prospect'
import { about, type Message, message, within } from '../message'
import { indices, placesOf } from '../statistics/descriptive'
import type { Random } from '../statistics/random'
import { type Choice, entryOf } from '../table'
import { levelProblems, withChosenLevels } from './clinical-levels'
import type { CohortData } from './cohort-data'
import { shortfallOf } from './enough-patients'
import { armsOf } from './fitting/arms'
import { namedModels, variantsOf } from './fitting/variants'
import type { AnalysisSettings } from './settings'
import type { Fold } from './splitting/folds'
import { repeatsOf, schemes, splitRepeat, withFoldsForReference } from './splitting/schemes'
import { cutSurvival } from './survival-classes'

/**
 * What is known of the data before any feature is measured. Null means that it is not known yet.
 */
export interface Outline {
  readonly kind: OutcomeKind
  readonly columns: readonly Pick<Column, 'name' | 'role'>[] | null
  /** The patients with their outcomes, sites and clinical variables. No feature is read. */
  readonly cohort: CohortData | null
  readonly hasSites: boolean
  /** The most rows that one other reader or perturbed mask covers. */
  readonly replicatedRows: number
  /** A sample may become several rows, such as its time points, once it is measured. */
  readonly mayGainRows?: boolean
}

export const mostSubgroups = 12
/** The number of repeats whose folds are checked. More would only slow the check. */
const mostRepeats = 200

/**
 * Runs one part of the planning. If it throws an InputError, that is recorded as a problem of
 * `setting`.
 */
function attempt<Value>(problems: Message[], setting: string, work: () => Value): Value | null {
  try {
    return work()
  } catch (error) {
    if (!(error instanceof InputError)) throw error
    problems.push(within(setting, error.note))
    return null
  }
}

function shortfallProblem({ dataset }: CohortData, cutDays?: number): Message[] {
  const shortfall = shortfallOf(dataset)
  if (!shortfall) return []
  const cause = `There are too few patients: ${shortfall}.`
  if (cutDays !== undefined) {
    const action = `Move the survival cut, now at ${Math.round(cutDays)} days`
    return [message(cause, { action, setting: 'analysis.survivalCut' })]
  }
  if (dataset.outcome.kind === 'survival') return [message(`${cause} Check the event coding.`)]
  const action = 'Add patients, or merge or leave out small classes'
  return [message(cause, { action, setting: 'outcome.classes' })]
}

function subgroupProblem({ variables }: CohortData, name: string): Message[] {
  const values = variables?.find((variable) => variable.name === name)?.values
  const levels = new Set(values?.filter((value) => value !== null)).size
  if (values && levels <= mostSubgroups) return []
  const cause = values
    ? `"${name}" has ${levels} values, and subgroups can have at most ${mostSubgroups}.`
    : `There is no clinical variable "${name}" to form subgroups by.`
  const action = 'Choose a variable with a few categories'
  return [message(cause, { action, setting: 'analysis.subgroups' })]
}

function* foldsOf({ dataset }: CohortData, choice: Choice, random: Random): Generator<Fold> {
  for (const repeat of indices(Math.min(repeatsOf(choice), mostRepeats)))
    yield* splitRepeat(dataset, choice, repeat, random)
}

function outlives({ days, events }: SurvivalOutcome, row: number, dead: number): boolean {
  return days[row] > days[dead] || (days[row] === days[dead] && !events[row])
}

/** Where patients are ranked only within a fold, some fold must hold a pair that can be ranked. */
function requireRankablePair(cohort: CohortData, choice: Choice, random: Random): void {
  if (entryOf(schemes, choice.use).pooled) return
  const { outcome } = cohort.dataset
  for (const { heldOut } of foldsOf(cohort, choice, random)) {
    const hasPair =
      outcome.kind === 'classes'
        ? heldOut.some((row) => outcome.labels[row] !== outcome.labels[heldOut[0]])
        : heldOut.some(
            (row) => outcome.events[row] && heldOut.some((other) => outlives(outcome, other, row)),
          )
    if (hasPair) return
  }
  const lack = outcome.kind === 'classes' ? 'two classes' : 'an event and a patient who outlived it'
  throw new InputError(`In ${choice.use}, no set of tested patients has ${lack} to compare.`, {
    action: 'Choose another validation',
    setting: '',
  })
}

/** The sites that some fold tests without having trained on them. */
function newSitesOf(cohort: CohortData, validation: Choice[], random: Random): NewSite[] {
  const { sites = [] } = cohort.dataset
  const fewestRows = new Map<string, number>()
  // With sites there is always a reference model, so its added folds must be checked too.
  for (const choice of withFoldsForReference(validation)) {
    for (const { training, heldOut } of foldsOf(cohort, choice, random)) {
      const trained = new Set(Array.from(training, (row) => sites[row]))
      for (const [site, { length }] of placesOf(Array.from(heldOut, (row) => sites[row]))) {
        if (!trained.has(site))
          fewestRows.set(site, Math.min(length, fewestRows.get(site) ?? length))
      }
    }
  }
  return Array.from(fewestRows, ([site, rowCount]) => ({ site, rowCount }))
}

/** Everything that would stop an analysis and can be known before a model is fitted. */
export function analysisProblems(
  outline: Outline,
  settings: AnalysisSettings,
  random: Random,
): Message[] {
  const problems: Message[] = []
  const { survivalCut } = settings
  const { columns, hasSites, replicatedRows, mayGainRows = false } = outline
  const kind = survivalCut === undefined ? outline.kind : 'classes'

  let { cohort } = outline
  let cutDays: number | undefined
  if (survivalCut !== undefined && outline.kind !== 'survival') {
    const remedy = { action: 'Remove the cut', setting: 'analysis.survivalCut' }
    problems.push(message('A survival cut needs a survival outcome, not classes.', remedy))
  } else if (survivalCut !== undefined && outline.cohort) {
    const whole = outline.cohort
    const cut = attempt(problems, 'analysis', () => cutSurvival(whole, survivalCut))
    cohort = cut?.data ?? null
    cutDays = cut?.survivalCut.cutDays
  }
  const shortfall = cohort ? shortfallProblem(cohort, cutDays) : []
  problems.push(...shortfall)
  if (cohort) {
    const recoded = withChosenLevels(cohort, settings.levels)
    problems.push(
      ...levelProblems(cohort, settings.levels),
      ...settings.subgroups.flatMap((name) => subgroupProblem(recoded, name)),
    )
  }
  if (kind === 'survival' && settings.inner.metric === 'accuracy') {
    const setting = 'analysis.inner.metric'
    const remedy = { action: 'Choose by the C-index', setting, value: 'discrimination' }
    problems.push(message('Survival has no accuracy to choose a model by.', remedy))
  }

  const divided = shortfall.length === 0 ? cohort : null
  const siteCount = cohort ? new Set(cohort.dataset.sites).size : hasSites ? Infinity : 0
  const validation = settings.validation.filter((choice, n) => {
    const setting = `analysis.validation.${n}`
    const obstacle = entryOf(schemes, choice.use).obstacle?.({ siteCount })
    if (obstacle) problems.push(within(setting, obstacle))
    else if (divided) attempt(problems, setting, () => requireRankablePair(divided, choice, random))
    return !obstacle
  })

  const arms = (settings.arms.length > 0 ? settings.arms.map((arm) => [arm]) : [[]]).flatMap(
    (arm, n) =>
      (columns && attempt(problems, `analysis.arms.${n}`, () => armsOf(arm, columns))) ?? [],
  )
  let newSites: NewSite[] | undefined
  const prospect: Prospect = {
    rowCount: cohort?.dataset.rowCount ?? 0,
    columnCount: Math.max(0, ...arms.map((arm) => arm.columns.length)),
    hasSites,
    replicatedRows,
    mayGainRows,
    newSites: () => (newSites ??= divided ? newSitesOf(divided, validation, random) : []),
  }
  namedModels(settings.models).forEach((model, n) => {
    const setting = `analysis.models.${n}`
    const variants = attempt(problems, setting, () => variantsOf(model))
    const own = (variants?.map(({ pipeline }) => pipeline) ?? [model]).flatMap((pipeline) =>
      pipelineProblems(pipeline, kind, prospect),
    )
    for (const problem of new Map(own.map((one) => [one.cause, one])).values()) {
      const named = settings.models.length > 1 ? about(`Model "${model.name}"`, problem) : problem
      problems.push(within(setting, named))
    }
  })
  return problems
}

/** The same check, for data that have been measured. */
export function problemsOf(
  data: CohortData,
  settings: AnalysisSettings,
  random: Random,
): Message[] {
  const { columns, outcome, sites, replicates = [] } = data.dataset
  const covered = replicates.flatMap((own) =>
    own.map(({ values }) => values.reduce((count, x) => count + Number(Number.isFinite(x)), 0)),
  )
  const outline: Outline = {
    kind: outcome.kind,
    columns,
    cohort: {
      ...data,
      dataset: {
        ...data.dataset,
        columns: columns.filter(({ role }) => role === 'covariate'),
        replicates: undefined,
      },
    },
    hasSites: sites !== undefined,
    replicatedRows: covered.reduce((most, count) => Math.max(most, count), 0),
  }
  return analysisProblems(outline, settings, random)
}

/** Refuses, with all its problems at once, an analysis that cannot be made of some data. */
export function checkAnalysis(data: CohortData, settings: AnalysisSettings, random: Random): void {
  const details = problemsOf(data, settings, random)
  if (details.length === 1) throw new InputError(details[0])
  if (details.length > 1) throw new InputError({ ...message('No model can be trained.'), details })
}
