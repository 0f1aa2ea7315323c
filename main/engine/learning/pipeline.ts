import type { Random } from '../statistics/random'
import type { Choice } from '../table'
import { fitModel } from './fit-model'
import type { FittedPipeline } from './fitted'
import { type Front, sourcesOf } from './front'
import { modelKind } from './models'
import { defaultLearner } from './settings'
import { limits } from './stored'
import { range, moments } from './vectors'

/**
 * Removes standard errors. Features that were selected by the outcome look significant even in
 * noise, so intervals would mislead.
 */
function withoutErrors(model: FittedPipeline['model']): FittedPipeline['model'] {
  if (model.kind !== 'linear') return model
  const bare = { ...model }
  delete bare.standardErrors
  return bare
}

type Reading = Pick<FittedPipeline, 'inputs' | 'transforms' | 'features'>

/** How a model gets some of a front's columns from a table. */
function readingOf(front: Front, used: readonly number[]): Reading {
  const features = used.map((j) => {
    const { name, role, values } = front.training.columns[j]
    return { name, role, ...moments(values) }
  })
  const { transforms, inputs: sources } = sourcesOf(front, features)
  const inputs = sources.map(({ name, role, levels, merges }) => ({
    name,
    role,
    ...(levels && { levels: [...levels] }),
    ...(merges?.length && {
      merges: merges.map((merge) => ({ ...merge, values: [...merge.values] })),
    }),
  }))
  return { inputs, transforms, features }
}

/** Most learners use every column, so those that follow one front share this. */
const wholeReadings = new WeakMap<Front, Reading>()

function wholeReadingOf(front: Front): Reading {
  const reading = wholeReadings.get(front) ?? readingOf(front, range(front.training.columns.length))
  wholeReadings.set(front, reading)
  return reading
}

/** Fits a learner after a front, and keeps only what that learner's predictions depend on. */
export function fitLearner(
  front: Front,
  learner: Choice | undefined,
  random: Random,
): FittedPipeline {
  const { training, outcome, selection } = front
  const choice = learner ?? defaultLearner
  const notes = new Set(front.notes)
  const fitted = fitModel(training, choice, {
    random: random.fork('learner'),
    note: (message) => notes.add(message),
  })
  const whole = selection.some(({ kept, offered }) => kept < offered)
    ? withoutErrors(fitted)
    : fitted
  const inputCount = training.columns.length
  const { model, used } = modelKind(whole).compact?.(whole, inputCount) ?? {
    model: whole,
    used: range(inputCount),
  }
  if (used.length === 0)
    notes.add('The model uses no column, so it predicts the same for everyone.')

  const { inputs, transforms, features } =
    used.length < inputCount ? readingOf(front, used) : wholeReadingOf(front)
  return {
    outcome,
    inputs,
    transforms,
    features,
    selection,
    learner: choice.use,
    model,
    notes: [...notes].slice(-limits.notes),
  }
}
