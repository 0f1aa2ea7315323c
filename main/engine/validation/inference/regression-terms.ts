import { type Column, takeNumbers } from '../../learning/dataset'
import { countLevels } from '../../learning/levels'

export interface Term {
  readonly name: string
  readonly values: Float64Array
  readonly isLevel: boolean
}

export const mostTerms = 50

/**
 * A column with two values and some missing ones, such as 0, 1 and empty, becomes a category with a
 * level for missing.
 */
function asCategoryIfCoded(column: Column): Column {
  if (column.levels || column.values.every(Number.isFinite)) return column
  const codes = [...new Set(column.values.filter(Number.isFinite))].sort((a, b) => a - b)
  if (codes.length > 2) return column
  const levels = codes.map(String)
  const values = column.values.map((value) => (Number.isFinite(value) ? codes.indexOf(value) : NaN))
  return { ...column, values, levels, reference: levels[0] }
}

/** A category becomes a term for each level but its reference, and one for missing. */
function termsOf(column: Column): Term[] {
  const { name, values } = column
  if (!column.levels) return [{ name, values, isLevel: false }]
  const counted = countLevels(
    column,
    Array.from(values, (_, row) => String(row)),
  )
  const levels = [...counted, ...(values.includes(NaN) ? [{ code: NaN, name: 'missing' }] : [])]
  return levels.slice(1).map((level) => ({
    name: `${name}: ${level.name} against ${levels[0].name}`,
    values: values.map((value) => Number(Object.is(value, level.code))),
    isLevel: true,
  }))
}

interface CompleteTerms {
  /**
   * The candidates that have a value for every numeric covariate. The terms have a value for each
   * of them.
   */
  readonly cases: number[]
  readonly terms: Term[]
  /** The same terms, by the covariate that they come from. */
  readonly byColumn: Term[][]
  /**
   * `incomplete` are the covariates whose missing values excluded cases. `constant` are those that do
   * not vary, and so have no term.
   */
  readonly incomplete: Column[]
  readonly constant: Column[]
}

/**
 * Turns covariates into the terms of a complete-case regression. `candidates` are indices into
 * their values.
 */
export function completeTerms(
  covariates: readonly Column[],
  candidates: readonly number[],
): CompleteTerms {
  const columns = covariates.map(asCategoryIfCoded)
  const incomplete = columns.filter(
    ({ levels, values }) => !levels && !values.every(Number.isFinite),
  )
  const cases = candidates.filter((i) =>
    incomplete.every(({ values }) => Number.isFinite(values[i])),
  )
  const kept = columns.map((column) => ({ ...column, values: takeNumbers(column.values, cases) }))
  const constant = kept.filter(({ values }) => new Set(values).size < 2)
  const byColumn = kept.filter((column) => !constant.includes(column)).map(termsOf)
  return { cases, terms: byColumn.flat(), byColumn, incomplete, constant }
}
