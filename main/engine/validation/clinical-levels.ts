import * as z from 'zod'
import type { Column, Merge } from '../learning/dataset'
import { levelsOf, valueKey } from '../cohort/categories'
import { levelNames, mergedNames } from '../learning/levels'
import { areDistinct, limits } from '../learning/stored'
import { type Message, message } from '../message'
import type { CohortData } from './cohort-data'

// YAML reads a level such as 2 or true as something other than text.
const level = z.union([z.string().trim().min(1).max(200), z.number(), z.boolean()])
const levels = z.array(level).max(limits.levels)

const levelSettings = z.strictObject({
  variable: z
    .string()
    .trim()
    .min(1)
    .max(500)
    .describe('A covariate, or a variable of the subgroups.'),
  merge: z
    .array(
      z.strictObject({
        name: level.describe('The name of the merged level.'),
        values: levels.min(1).describe('The values that it takes in. Letter case is ignored.'),
      }),
    )
    .max(100)
    .default([])
    .describe('Values that become one level. Any other value stays a level of its own.'),
  missing: levels
    .default([])
    .describe('Values that mean that it is not known, such as "indeterminate".'),
  reference: level
    .optional()
    .describe('The level that the others are compared with. By default, the commonest.'),
})
type LevelSettings = z.infer<typeof levelSettings>

/** A variable's values by row, as text. Null is missing. */
type Variable = NonNullable<CohortData['variables']>[number]

/** More distinct values than this are a measurement or free text, not categories. */
const mostLevels = 50
const mostListed = 12

function mergesOf({ merge, missing }: LevelSettings): Merge[] {
  return [
    ...merge.map(({ name, values }) => ({ name: String(name), values: values.map(String) })),
    ...(missing.length > 0 ? [{ name: null, values: missing.map(String) }] : []),
  ]
}

const isSameName = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase()

function referenceAmong(
  names: readonly string[],
  { reference }: LevelSettings,
): string | undefined {
  return reference === undefined
    ? undefined
    : names.find((name) => valueKey(name) === valueKey(String(reference)))
}

/** A column of numbers that has settings becomes categorical too. */
function withLevels(column: Column, settings: LevelSettings): Column {
  const merges = mergesOf(settings)
  const names = mergedNames(levelNames(column), merges)
  const levels = levelsOf(names)
  const values = Float64Array.from(names, (name) => (name === null ? NaN : levels.indexOf(name)))
  return { ...column, values, levels, merges, reference: referenceAmong(levels, settings) }
}

function settingsOf(all: readonly LevelSettings[], name: string): LevelSettings | undefined {
  return all.find(({ variable }) => isSameName(variable, name))
}

/** A variable's values after the study's merges. Undefined if the study has no settings for it. */
export function inChosenLevels(
  { name, values }: Variable,
  all: readonly LevelSettings[],
): Variable['values'] | undefined {
  const settings = settingsOf(all, name)
  return settings && mergedNames(values, mergesOf(settings))
}

/** The data with the levels that the study asks for. No outcome is read, so this may precede the folds. */
export function withChosenLevels(data: CohortData, all: readonly LevelSettings[]): CohortData {
  if (all.length === 0) return data
  const columns = data.dataset.columns.map((column) => {
    const settings = column.role === 'covariate' ? settingsOf(all, column.name) : undefined
    return settings ? withLevels(column, settings) : column
  })
  const variables = data.variables?.map((own) => ({
    ...own,
    values: inChosenLevels(own, all) ?? own.values,
  }))
  return { ...data, dataset: { ...data.dataset, columns }, variables }
}

function faultOf(settings: LevelSettings, { name, values }: Variable): string | undefined {
  const merges = mergesOf(settings)
  const claims = merges.flatMap((own) => [
    ...new Set([...(own.name === null ? [] : [own.name]), ...own.values].map(valueKey)),
  ])
  const twice = claims.find((key, n) => claims.indexOf(key) < n)
  if (twice !== undefined) return `The value "${twice}" of "${name}" is given to two levels.`

  const listed = (some: readonly string[]): string =>
    `${some.slice(0, mostListed).join(', ')}${some.length > mostListed ? ' and more' : ''}`
  const [before, after] = [values, mergedNames(values, merges)].map(levelsOf)
  if (after.length > mostLevels)
    return `"${name}" would have ${after.length} levels, and the most is ${mostLevels}.`
  const empty = settings.merge.find((own) => !after.includes(String(own.name)))
  if (empty)
    return `No patient has a value of the merged level "${empty.name}". "${name}" has the values ${listed(before)}.`
  if (settings.reference !== undefined && referenceAmong(after, settings) === undefined)
    return `The reference level "${settings.reference}" is not a level of "${name}", which has ${listed(after)}.`
  return undefined
}

/** Finds settings that do not fit the data, and would otherwise be silently ignored. */
export function levelProblems(
  { dataset, variables = [] }: CohortData,
  all: readonly LevelSettings[],
): Message[] {
  const covariates = dataset.columns.filter(({ role }) => role === 'covariate')
  const known = [
    ...covariates.map((column) => ({ name: column.name, values: levelNames(column) })),
    ...variables,
  ]
  return all.flatMap((settings) => {
    const variable = known.find(({ name }) => isSameName(name, settings.variable))
    const cause = variable
      ? faultOf(settings, variable)
      : `The study sets the levels of "${settings.variable}", which is neither a covariate nor a variable of the subgroups.`
    return cause
      ? [message(cause, { action: 'Correct or remove its levels', setting: 'analysis.levels' })]
      : []
  })
}

export const levelSettingsList = z
  .array(levelSettings)
  .max(200)
  .refine(
    (list) => areDistinct(list.map(({ variable }) => variable.toLowerCase())),
    'List each variable only once',
  )
