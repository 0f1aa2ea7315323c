import { InputError } from '../../contract/errors'
import type { Column } from '../../engine/learning/dataset'
import { categoriesOf } from '../table'
import type { Located } from './joined'

/** By row of the first table, with null where a value is missing. */
export function categoriesAt({ column, rows }: Located): (string | null)[] {
  const values = categoriesOf(column)
  return rows.map((row) => (row < 0 ? null : values[row]))
}

export function alignedNumbers(values: ArrayLike<number>, rows: readonly number[]): Float64Array {
  const aligned = new Float64Array(rows.length)
  for (let i = 0; i < rows.length; i++) aligned[i] = rows[i] < 0 ? NaN : values[rows[i]]
  return aligned
}

/** In numerical order if all are numbers, and otherwise alphabetical, whatever their case. `-` is before `+`. */
export function levelsOf(values: readonly (string | null)[]): string[] {
  const levels = [...new Set(values)].filter((value) => value !== null)
  if (levels.every((level) => /^([-–]|\++)$/.test(level)))
    return levels.sort(new Intl.Collator('en').compare)
  return levels.every((level) => Number.isFinite(Number(level)))
    ? levels.sort((a, b) => Number(a) - Number(b))
    : levels.sort((a, b) => (a.toLowerCase() < b.toLowerCase() ? -1 : 1))
}

/** The first row that is not a number, in a column that mostly is. */
export function strayWordIn({ table, column }: Located): number | undefined {
  const present = categoriesOf(column).flatMap((value, row) => (value === null ? [] : [row]))
  const words = present.filter((row) => Number.isNaN(table.numberOf(column.texts[row])))
  return words.length < present.length / 2 ? words.at(0) : undefined
}

/** Numbers or categories. A column of numbers with a stray word is refused, not made categorical. */
export function columnAt(located: Located, role: Column['role']): Column {
  const { table, column, rows } = located
  const { name, numbers, type, texts } = column
  if (numbers) return { name, role, values: alignedNumbers(numbers, rows) }
  const stray = strayWordIn(located)
  if (stray !== undefined) {
    const otherwise = role === 'feature' ? ', or leave the column out with --exclude' : ''
    throw new InputError(
      `${table.path}, row ${table.rowNumbers[stray]}, column "${name}": "${texts[stray].slice(0, 40)}" is not a number, as most of the column is. Mend the cell or empty it${otherwise}.`,
    )
  }
  if (type !== 'category') {
    const held = { empty: 'nothing', date: 'dates', text: 'free text', number: 'numbers' }[type]
    throw new InputError(
      `${table.path}: column "${name}" holds ${held}, and a model needs numbers or a few categories. Leave it out.`,
    )
  }
  const values = categoriesAt(located)
  const levels = levelsOf(values)
  return {
    name,
    role,
    levels,
    values: Float64Array.from(values, (value) => (value === null ? NaN : levels.indexOf(value))),
  }
}
