import type { Application } from '../../contract/api/models'
import { InputError } from '../../contract/errors'
import { groupBy } from '../../rules/group-by'
import { joinMessages, message, type Remedy, someOf } from '../../contract/messages'
import { valueKey } from '../../engine/cohort/categories'
import type { Column } from '../../engine/learning/dataset'
import { mergedNames } from '../../engine/learning/levels'
import type { Input } from '../../engine/model/inputs'
import { imageColumnsOf } from '../manifest/image-columns'
import { categoriesOf, requireColumn } from '../table'
import { isMissingNumber } from '../table/missing'
import type { Table, TableColumn } from '../table/table'

const folded = (text: string): string => text.normalize().trim().toLowerCase()

/**
 * Ignores letter case and the dots that R puts for spaces, but keeps sigma-1.0 distinct from
 * sigma-10.
 */
const spelling = (name: string): string => folded(name).replace(/[\s._-]/g, '_')

/**
 * Matches each wanted name to the same name, or else to the only unclaimed name with a similar
 * spelling.
 */
export function matchNames(
  wanted: readonly string[],
  offered: readonly string[],
): (string | undefined)[] {
  const [claimed, exact] = [new Set(wanted), new Set(offered)]
  const spare = offered.filter((name) => !claimed.has(name))
  const unmatched = wanted.filter((name) => !exact.has(name))
  const [alike, rivals] = [spare, unmatched].map((names) => groupBy(names, spelling))
  return wanted.map((name) => {
    if (exact.has(name)) return name
    const found = alike.get(spelling(name))
    return found?.length === 1 && rivals.get(spelling(name))?.length === 1 ? found[0] : undefined
  })
}

/** Adds a copy of each column that the user mapped, under the model's name for it. */
export function withModelNames<Named extends { readonly name: string }>(
  source: string,
  columns: readonly Named[],
  columnNames: Application['columnNames'],
): Named[] {
  const offered = columns.map(({ name }) => name)
  const copies = columnNames.map(({ model, here }) => {
    const [found] = matchNames([here], offered)
    const column = columns.find(({ name }) => name === found)
    if (column) return { ...column, name: model }
    throw new InputError(
      `${source} has no column "${here}" to read as "${model}". It has ${someOf(offered)}.`,
      {
        action: 'Check the name',
        setting: 'columnNames',
      },
    )
  })
  const replaced = new Set(copies.map(({ name }) => spelling(name)))
  return [...columns.filter(({ name }) => !replaced.has(spelling(name))), ...copies]
}

/** The remedy for a model's column that is not found in the data. */
export const mapColumn = (name: string): Remedy => ({
  action: 'If a column has another name here, map it',
  setting: 'columnNames',
  example: `${name}=NAME`,
})

function numbersIn(table: Table, column: TableColumn, ids: TableColumn): Float64Array {
  return (
    column.numbers ??
    Float64Array.from(column.texts, (text, row) => {
      const value = isMissingNumber(text) ? NaN : table.numberOf(text)
      if (!Number.isNaN(value) || isMissingNumber(text)) return value
      throw new InputError(
        `${table.path}: the "${column.name}" of ${ids.texts[row]} is "${text.slice(0, 40)}", where the model needs a number. Correct the cell or empty it.`,
      )
    })
  )
}

/** A column's categories, spelt as the model spells those that it knows. Null is missing. */
export function categoriesAmong(known: readonly string[], column: TableColumn): (string | null)[] {
  const spelt = new Map(known.flatMap((name) => [valueKey(name), name].map((key) => [key, name])))
  return categoriesOf(column).map(
    // A minus sign is read as missing if the column has no plus sign, but the model may know it as
    // a category.
    (own, row) =>
      own === null
        ? (spelt.get(column.texts[row]) ?? null)
        : (spelt.get(own) ?? spelt.get(valueKey(own)) ?? own.normalize()),
  )
}

function categoryColumn(table: Table, input: Input, column: TableColumn, ids: TableColumn): Column {
  const known = input.levels ?? []
  const merged = input.merges?.flatMap(({ values }) => values) ?? []
  const names = mergedNames(categoriesAmong([...known, ...merged], column), input.merges)
  const levels = [...new Set(names)].filter((name) => name !== null)
  // One unknown value is a rare category. If all values are unknown, the coding is different, such
  // as Male for M.
  const holders = new Set(ids.texts.filter((_, row) => names[row] !== null))
  if (Math.max(levels.length, holders.size) > 1 && !levels.some((level) => known.includes(level))) {
    throw new InputError(
      `${table.path}: "${column.name}" holds ${someOf(levels)}, where the model knows ${someOf(known)}. Write them as the model does.`,
    )
  }
  const codes = new Map<string | null, number>(levels.map((name, code) => [name, code]))
  return { ...input, levels, values: Float64Array.from(names, (name) => codes.get(name) ?? NaN) }
}

/** A model's inputs, found by name. Other columns, and their order, do not matter. */
export function inputColumns(table: Table, inputs: readonly Input[], ids: TableColumn): Column[] {
  const columns = new Map(table.columns.map((column) => [column.name, column]))
  const wanted = inputs.map(({ name }) => name)
  const found = matchNames(wanted, [...columns.keys()])
  const absent = wanted.filter((_, j) => found[j] === undefined)
  if (absent.length > 0) {
    const advice =
      imageColumnsOf(table, table.columns).length > 0
        ? 'The model was trained on a table, so it cannot measure scans: extract the features as they were for training.'
        : message(
            'Add them under those names.',
            {
              action: 'Join the table that has them',
              setting: 'joinPaths',
            },
            mapColumn(absent[0]),
          )
    throw new InputError(
      joinMessages([
        `${table.path} lacks ${absent.length} of the ${wanted.length} columns that the model reads: ${someOf(absent)}.`,
        advice,
      ]),
    )
  }
  const claimed = new Set(found)
  return inputs.map((input, j) => {
    const name = found[j] ?? input.name
    const twin = `${name} #2`
    const repeated = columns.has(twin) && !claimed.has(twin)
    const column = (repeated ? undefined : columns.get(name)) ?? requireColumn(table, name)
    return input.levels
      ? categoryColumn(table, input, column, ids)
      : { ...input, values: numbersIn(table, column, ids) }
  })
}
