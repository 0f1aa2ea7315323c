import { InputError } from '../input-error'
import type { Column, Predictors } from './dataset'
import type { FittedPipeline } from './fitted'
import { transformKind } from './transforms'
import { byName } from './transforms/kind'

type Note = (message: string) => void

function fold(level: string): string {
  return level.trim().toLowerCase()
}

/** Matches levels by name, since another table numbers them differently or holds them as numbers. */
function recode(column: Column, levels: readonly string[], note: Note): Float64Array {
  const codes = new Map(levels.map((level, code) => [fold(level), code]))
  levels.forEach((level, code) => codes.set(level, code))
  let unknown = 0
  const values = column.values.map((value) => {
    if (Number.isNaN(value)) return NaN
    const level = column.levels?.[value] ?? String(value)
    const code = codes.get(level) ?? codes.get(fold(level))
    if (code === undefined) unknown++
    return code ?? NaN
  })
  if (unknown > 0)
    note(
      `In ${unknown} of the rows, "${column.name}" is none of ${levels.join(', ')}; it was taken as ${levels[0]}.`,
    )
  return values
}

/** The pipeline's inputs, found by name, with categorical values as indices into its own levels. */
export function matchInputs({ inputs }: FittedPipeline, given: Predictors, note: Note): Column[] {
  const named = byName(given.columns)
  return inputs.map(({ name, role, levels }) => {
    const column = named.get(name)
    if (!column) {
      const absent = inputs.filter((input) => !named.has(input.name))
      const more = absent.length > 1 ? ` and ${absent.length - 1} more` : ''
      throw new InputError(
        `The model needs the column "${name}"${more}, which the data lack. Supply the columns that it was trained on.`,
      )
    }
    if (levels) return { name, role, levels, values: recode(column, levels, note) }
    if (column.levels?.length)
      throw new InputError(
        `The model needs numbers in the column "${name}", which holds text. Correct or empty those cells.`,
      )
    return { name, role, values: column.values }
  })
}

/** The columns that the model reads: `fitted.features`, for these rows. */
export function transformPipeline(
  fitted: FittedPipeline,
  predictors: Predictors,
  note: Note = () => {},
): Predictors {
  let columns = matchInputs(fitted, predictors, note)
  for (const transform of fitted.transforms)
    columns = transformKind(transform).apply(transform, { ...predictors, columns }, note)
  const named = byName(columns)
  const features = fitted.features.flatMap(({ name }) => named.get(name) ?? [])
  return { rowCount: predictors.rowCount, sites: predictors.sites, columns: features }
}
