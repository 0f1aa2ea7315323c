import * as z from 'zod'
import { placesOf } from '../../statistics/descriptive'
import type { Column } from '../dataset'
import { step } from '../entries'
import { limits } from '../stored'
import { freshName } from '../transforms/kind'

/** The column with only its common levels, commonest first; the others become missing. */
function withCommonLevels(column: Column, patients: readonly string[], least: number): Column {
  const names = column.levels ?? []
  const common = [...placesOf(column.values)]
    .filter(([code]) => code in names)
    .map(([code, rows]) => ({ code, count: new Set(rows.map((row) => patients[row])).size }))
    .filter(({ count }) => count >= least)
    .sort((a, b) => b.count - a.count || (names[a.code] < names[b.code] ? -1 : 1))
    .slice(0, limits.levels)
  const recoded = new Map(common.map(({ code }, position) => [code, position]))
  return {
    ...column,
    levels: common.map(({ code }) => names[code]),
    values: column.values.map((code) => recoded.get(code) ?? NaN),
  }
}

export const encode = step({
  id: 'encode',
  doc: 'Turns a categorical column into a 0/1 column for each level but the commonest, which is the reference. Missing values, rare levels and unknown levels count as the reference.',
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
    if (!training.columns.some(({ levels }) => levels)) return {}
    const taken = new Set(training.columns.map(({ name }) => name))
    const columns = training.columns.map((column) =>
      column.levels ? withCommonLevels(column, training.patients, minPatients) : column,
    )
    const encodings = columns.flatMap(({ name, levels }) => {
      if (!levels) return []
      if (levels.length < 2)
        note(`"${name}" was left out: fewer than two of its levels have ${minPatients} patients.`)
      const indicators = levels
        .slice(1)
        .map((level, i) => ({ name: freshName(`${name}=${level}`, taken), level: i + 1 }))
      return { name, indicators }
    })
    return {
      training: { ...training, columns },
      transform: { kind: 'indicators', columns: encodings },
    }
  },
})
