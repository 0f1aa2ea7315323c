import { InputError } from '../input-error'
import type { Column, Predictors } from './dataset'
import type { FittedPipeline } from './fitted'
import { valueKey } from '../cohort/categories'
import { levelNames, mergedNames, OTHER_LEVEL } from './levels'
import { transformKind } from './transforms'
import { byName, finderOf } from './transforms/kind'

type Note = (message: string) => void

type Input = FittedPipeline['inputs'][number]

/** Describes how a pipeline treats an unknown level. */
function fallbackOf({ transforms }: FittedPipeline, { name, levels = [] }: Input): string {
  const averages = transforms.some(
    (transform) =>
      transform.kind === 'indicators' &&
      transform.columns.some((column) => column.name === name && column.known),
  )
  return averages ? 'given their average effect' : `taken as ${levels[0]}`
}

/** Matches levels by name, since another table numbers them differently or holds them as numbers. */
function recode(column: Column, fitted: FittedPipeline, input: Input, note: Note): Float64Array {
  const { levels = [], merges } = input
  const codes = new Map(levels.map((level, code) => [valueKey(level), code]))
  const exact = new Map(levels.map((level, code) => [level, code]))
  const values = new Float64Array(
    mergedNames(levelNames(column), merges).map((level) =>
      level === null ? NaN : (exact.get(level) ?? codes.get(valueKey(level)) ?? OTHER_LEVEL),
    ),
  )
  const unknown = values.filter((code) => code === OTHER_LEVEL).length
  if (unknown > 0)
    note(
      `In ${unknown} of the rows, "${column.name}" is none of ${levels.join(', ')}; it was ${fallbackOf(fitted, input)}.`,
    )
  return values
}

/** Many models predict the same held-out rows, and each reads few of their columns. */
const knownNames = new WeakMap<readonly Column[], Map<string, Column>>()

/**
 * The pipeline's inputs, found by name. Categorical values become indices into the pipeline's
 * levels.
 */
export function matchInputs(fitted: FittedPipeline, given: Predictors, note: Note): Column[] {
  const { inputs } = fitted
  const named = knownNames.get(given.columns) ?? byName(given.columns)
  knownNames.set(given.columns, named)
  return inputs.map((input) => {
    const { name, role, levels } = input
    const column = named.get(name)
    if (!column) {
      const absent = inputs.filter((input) => !named.has(input.name))
      const more = absent.length > 1 ? ` and ${absent.length - 1} more` : ''
      throw new InputError(
        `The model needs the column "${name}"${more}, which the data lack. Supply the columns that it was trained on.`,
      )
    }
    if (levels) return { name, role, levels, values: recode(column, fitted, input, note) }
    if (column.levels?.length)
      throw new InputError(
        `The model needs numbers in the column "${name}", which holds text. Correct or empty those cells.`,
      )
    return { name, role, values: column.values }
  })
}

interface Transformed extends Pick<FittedPipeline, 'inputs' | 'transforms' | 'features'> {
  readonly result: Predictors
  readonly notes: readonly string[]
}

function transformed(fitted: FittedPipeline, predictors: Predictors): Transformed {
  const notes: string[] = []
  const note = (message: string): void => void notes.push(message)
  let columns = matchInputs(fitted, predictors, note)
  for (const transform of fitted.transforms)
    columns = transformKind(transform).apply(transform, { ...predictors, columns }, note)
  const columnOf = finderOf(columns)
  const { inputs, transforms, features } = fitted
  columns = features.map(({ name }, j) => columnOf(name, j)).filter((own) => !!own)
  return {
    inputs,
    transforms,
    features,
    notes,
    result: { rowCount: predictors.rowCount, sites: predictors.sites, columns },
  }
}

/** The learners that follow one front predict the same held-out rows in turn, so the latest result is kept. */
const latest = new WeakMap<Predictors, Transformed>()

/** The columns that the model reads: `fitted.features`, for these rows. */
export function transformPipeline(
  fitted: FittedPipeline,
  predictors: Predictors,
  note: Note = () => {},
): Predictors {
  let known = latest.get(predictors)
  if (
    known?.inputs !== fitted.inputs ||
    known.transforms !== fitted.transforms ||
    known.features !== fitted.features
  )
    latest.set(predictors, (known = transformed(fitted, predictors)))
  for (const message of known.notes) note(message)
  return known.result
}
