import { InputError } from '../input-error'
import type { Random } from '../statistics/random'
import type { Choice } from '../table'
import { chosen } from './chosen'
import type { Column, Dataset } from './dataset'
import type { Step } from './entries'
import type { FittedPipeline } from './fitted'
import { selectors } from './selectors'
import type { PipelineSettings } from './settings'
import { steps } from './steps'
import { scale } from './steps/scale'
import { limits } from './stored'
import { isInformative, type Training, withoutAbsentClasses } from './training'
import { transformKind } from './transforms'
import { descending } from './vectors'

type FrontSettings = Omit<PipelineSettings, 'learner'>

/** The fitted steps and selectors, which any number of learners can follow. It is never stored. */
export interface Front extends Pick<
  FittedPipeline,
  'outcome' | 'transforms' | 'selection' | 'notes'
> {
  /** The source columns, with the levels that encoding kept. */
  readonly inputs: readonly Column[]
  /** The selected columns of the prepared rows. */
  readonly training: Training
}

function checkSize({ rowCount, columns, outcome }: Dataset): void {
  if (rowCount === 0) throw new InputError('There are no rows to train on. Check the exclusions.')
  const counts = {
    rows: rowCount,
    columns: columns.length,
    classes: outcome.kind === 'classes' ? outcome.classes.length : 0,
  }
  for (const what of ['rows', 'columns', 'classes'] as const)
    if (counts[what] > limits[what])
      throw new InputError(
        `A model can have at most ${limits[what]} ${what}, and this has ${counts[what]}. Use fewer.`,
      )
}

/** A fitted pipeline finds its columns by name. */
function checkNames({ columns }: Dataset): void {
  const seen = new Set<string>()
  for (const { name } of columns) {
    if (seen.has(name)) throw new InputError(`Two columns are named "${name}". Rename one of them.`)
    if (name.length > limits.text / 4)
      throw new InputError(
        `The column "${name.slice(0, 40)}…" has a name of over ${limits.text / 4} characters. Shorten it.`,
      )
    seen.add(name)
  }
}

function withLearnableOutcome(dataset: Dataset, notes: string[]): [Dataset, Front['outcome']] {
  if (dataset.outcome.kind === 'survival') return [dataset, { kind: 'survival' }]
  const classes = [...dataset.outcome.classes]
  const { outcome, present } = withoutAbsentClasses(dataset.outcome)
  for (const absent of classes.filter((_, label) => !present.includes(label)))
    notes.push(`No training row is of the class "${absent}", so it is never predicted.`)
  return [
    { ...dataset, outcome },
    { kind: 'classes', classes, learned: present },
  ]
}

function start(source: Dataset): Front {
  checkSize(source)
  checkNames(source)
  const notes: string[] = []
  const [dataset, outcome] = withLearnableOutcome(source, notes)
  const training = {
    ...dataset,
    weights: source.weights ?? new Float64Array(source.rowCount).fill(1),
  }
  return { outcome, inputs: source.columns, transforms: [], selection: [], notes, training }
}

function afterStep(front: Front, choice: Choice, random: Random): Front {
  const notes = [...front.notes]
  const note = (message: string): void => void notes.push(message)
  const [step, params] = chosen(steps, choice, front.outcome.kind)
  const { training = front.training, transform } = step.fit(front.training, params, {
    random,
    note,
  })
  if (!transform) return { ...front, notes, training }
  const columns = transformKind(transform).apply(transform, training, note)
  return {
    ...front,
    notes,
    inputs: transform.kind === 'indicators' ? training.columns : front.inputs,
    transforms: [...front.transforms, transform],
    training: { ...training, columns },
  }
}

/** The transforms and inputs that some of a front's columns depend on. */
export function sourcesOf(
  front: Front,
  columns: readonly Pick<Column, 'name'>[],
): Pick<Front, 'transforms' | 'inputs'> {
  const needed = new Set(columns.map(({ name }) => name))
  const transforms = front.transforms
    .toReversed()
    .map((transform) => transformKind(transform).restrict(transform, needed))
    .filter((transform) => transform.columns.length > 0)
    .reverse()
  return { transforms, inputs: front.inputs.filter(({ name }) => needed.has(name)) }
}

function withCompetingCovariates({ training, ...front }: Front): Front {
  const columns = training.columns.map((column): Column => ({ ...column, role: 'feature' }))
  return { ...front, training: { ...training, columns } }
}

function afterSelector(front: Front, choice: Choice, random: Random): Front {
  const { training } = front
  const [selector, params] = chosen(selectors, choice, training.outcome.kind)
  const covariates = training.columns.filter(({ role }) => role === 'covariate')
  const offered = training.columns.filter(({ role }) => role === 'feature')
  if (offered.length === 0 || !isInformative(training.outcome)) return front

  const notes = [...front.notes]
  const { kept, scores } = selector.select({ ...training, columns: offered, covariates }, params, {
    random,
    note: (message) => notes.push(message),
  })
  if (kept.length === 0) notes.push(`The selector "${selector.id}" kept no feature.`)
  const scored = scores && selector.ranksAll ? descending(scores) : kept
  const verdict = {
    use: selector.id,
    offered: offered.length,
    kept: kept.length,
    scores: scores ? scored.map((j) => ({ name: offered[j].name, score: scores[j] })) : [],
  }
  const remaining = new Set([...covariates, ...kept.map((j) => offered[j])])
  const columns = training.columns.filter((column) => remaining.has(column))
  return {
    ...front,
    ...sourcesOf(front, columns),
    notes,
    selection: [...front.selection, verdict],
    training: { ...training, columns },
  }
}

/** If neither a later step nor the first selector depends on the scale, scaling its few columns gives the same front. */
function canScaleAfterFirstSelector(settings: FrontSettings): boolean {
  const first = selectors.find(({ id }) => id === settings.selectors.at(0)?.use)
  const later = steps.slice(steps.indexOf(scale) + 1).filter(({ stage }) => stage !== 'balancing')
  return (
    !!first?.ignoresScale && !later.some(({ id }) => settings.steps.some(({ use }) => use === id))
  )
}

/**
 * Returns a function that fits fronts to one set of training rows. Settings with the same first
 * stages share those fits, which does not change the results.
 */
export function frontFitter(source: Dataset, random: Random): (settings: FrontSettings) => Front {
  const first = start(source)
  const fitted = new Map<string, Front>()
  return (settings) => {
    let [front, path] = [first, '']
    function advance(stage: unknown, fit: () => Front): void {
      path += JSON.stringify(stage)
      front = fitted.get(path) ?? fit()
      fitted.set(path, front)
    }
    function runSteps(include: (step: Step) => boolean): void {
      for (const { id, stage } of steps.filter(include)) {
        const listed = settings.steps.find(({ use }) => use === id)
        const choice = listed ?? { use: id }
        if (listed || stage === 'essential')
          advance(choice, () => afterStep(front, choice, random.fork(id)))
      }
    }

    const scalesLate = canScaleAfterFirstSelector(settings)
    runSteps((step) => step.stage !== 'balancing' && !(scalesLate && step === scale))
    if (settings.covariates === 'compete') advance('compete', () => withCompetingCovariates(front))
    for (const [position, choice] of settings.selectors.entries()) {
      advance(choice, () => afterSelector(front, choice, random.fork(`selector ${position}`)))
      if (scalesLate && position === 0) runSteps((step) => step === scale)
    }
    runSteps(({ stage }) => stage === 'balancing')
    return front
  }
}
