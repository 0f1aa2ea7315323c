import * as z from 'zod'
import { sum } from '../../statistics/descriptive'
import type { Column } from '../dataset'
import { step } from '../entries'
import { countLevels, OTHER_LEVEL } from '../levels'
import { limits } from '../stored'
import type { Encoding } from '../transforms/indicators'
import { freshName } from '../transforms/kind'

interface Encoded {
  readonly column: Column
  readonly encoding?: Encoding
}

interface Context {
  readonly patients: readonly string[]
  readonly minPatients: number
  /** The names that columns have already. */
  readonly taken: Set<string>
  readonly note: (message: string) => void
}

/** Whether enough patients lack a value, and enough have one, for "missing" to be a level. */
function hasMissingLevel({ values }: Column, { patients, minPatients }: Context): boolean {
  return (
    !Number.isFinite(sum(values)) &&
    [true, false].every(
      (isKnown) =>
        new Set(patients.filter((_, row) => Number.isFinite(values[row]) === isKnown)).size >=
        minPatients,
    )
  )
}

function missingIndicator({ name }: Column, { taken }: Context): Encoding['indicators'][number] {
  return { name: freshName(`${name}=missing`, taken), level: null }
}

function encodeCategory(source: Column, context: Context): Encoded {
  const { patients, minPatients, taken, note } = context
  const { name } = source
  const common = countLevels(source, patients)
    .filter((level) => level.patients >= minPatients)
    .slice(0, limits.levels - 1)
  const codes = new Map(common.map(({ code }, position) => [code, position]))
  const values = source.values.map((code) =>
    Number.isNaN(code) ? NaN : (codes.get(code) ?? OTHER_LEVEL),
  )
  const column = { ...source, levels: common.map((level) => level.name), values }

  const total = sum(common.map((level) => level.patients))
  const indicators: Encoding['indicators'] = common.slice(1).map((level, i) => ({
    name: freshName(`${name}=${level.name}`, taken),
    level: i + 1,
    share: Math.round((100 * level.patients) / total) / 100,
  }))
  const known: (number | null)[] = common.map((_, position) => position)
  if (common.length > 0 && hasMissingLevel(source, context)) {
    indicators.push(missingIndicator(source, context))
    known.push(null)
  }
  if (indicators.length === 0)
    note(`"${name}" was left out: fewer than two of its levels have ${minPatients} patients.`)
  else if (values.includes(OTHER_LEVEL))
    note(
      `Some levels of "${name}" have fewer than ${minPatients} training patients, and were given the average effect of the others. Such levels can be merged in the study.`,
    )
  return { column, encoding: { name, indicators, known } }
}

function encodeColumn(column: Column, context: Context): Encoded {
  if (column.levels) return encodeCategory(column, context)
  if (column.role !== 'covariate' || !hasMissingLevel(column, context)) return { column }
  const indicators = [missingIndicator(column, context)]
  return { column, encoding: { name: column.name, indicators, isKept: true } }
}

export const encode = step({
  id: 'encode',
  doc: 'Turns a categorical variable into one 0/1 column for each level, except the reference level. Missing values form their own level. A rare or unknown level gets the average effect of the others.',
  outcomes: ['classes', 'survival'],
  stage: 'essential',
  params: z.strictObject({
    minPatients: z
      .int()
      .min(2)
      .default(2)
      .describe('A level with fewer training patients is rare, and its name is not stored.'),
  }),
  fit(training, { minPatients }, { note }) {
    if (!training.columns.some(({ levels, role }) => levels || role === 'covariate')) return {}
    const taken = new Set(training.columns.map(({ name }) => name))
    const context = { patients: training.patients, minPatients, taken, note }
    const encoded = training.columns.map((column) => encodeColumn(column, context))
    const encodings = encoded.flatMap(({ encoding }) => encoding ?? [])
    if (encodings.length === 0) return {}
    return {
      training: { ...training, columns: encoded.map(({ column }) => column) },
      transform: { kind: 'indicators', columns: encodings },
    }
  },
})
