import type { Validating } from '../../contract/api/models'
import { InputError } from '../../contract/errors'
import { type Note, someOf } from '../../contract/messages'
import { levelsOf, valueKey } from '../../engine/cohort/categories'
import {
  askAbout,
  type ClassMeaning,
  classesFromSides,
  type ClassReading,
  readClasses,
  rejoined,
} from '../../engine/cohort/classes'
import type { ClassOutcome } from '../../engine/learning/dataset'
import { placesOf } from '../../engine/statistics/descriptive'
import { categoriesOf, findColumn, requireColumn, type Table } from '../table'

interface StoredClasses {
  readonly classes: readonly ClassMeaning[]
  readonly columns: readonly string[]
}

const chooseTarget = { action: 'Choose the column of true classes', setting: 'target' }

/**
 * The user's lists override the model's, since another hospital may code its classes differently.
 */
function readingOf(
  where: string,
  values: readonly (string | null)[],
  classes: readonly ClassMeaning[],
  settings: Validating,
): ClassReading {
  const [leaveOut, ...sides] = [settings.leaveOut, settings.negative, settings.positive].map(
    (list) => rejoined(list, levelsOf(values)),
  )
  const listed = new Set(sides.flat().map(valueKey))
  if (listed.size > 0 && classes.length > 2) {
    throw new InputError(
      `Positive and negative values suit two classes, and the model has: ${someOf(classes.map(({ name }) => name))}. Give the table's classes those names.`,
    )
  }
  const meanings = classes.map(({ name, values: known }, label) => ({
    name: '',
    values: sides.at(label)?.length
      ? sides[label]
      : [name, ...known].filter((value) => !listed.has(valueKey(value))),
  }))
  const reading = readClasses(values, meanings, leaveOut)
  if (reading.unplaced.length === 0 || sides.every(({ length }) => length > 0)) return reading
  const hasBoth = reading.labels.includes(0) && reading.labels.includes(1)
  if (listed.size === 0 || hasBoth) throw askAbout(where, reading.unplaced, values, classes)
  return readClasses(values, classesFromSides(where, values, settings), leaveOut)
}

/** Each row's true class, as the model names its classes. A row with none has the label −1. */
export function classesIn(
  table: Table,
  stored: StoredClasses,
  settings: Validating,
  notes: Note[],
): ClassOutcome {
  const { target } = settings
  const column = target ? requireColumn(table, target) : findColumn(table, ...stored.columns)
  if (!column) {
    throw new InputError(
      `${table.path} has no "${stored.columns[0]}" to give each patient's true class.`,
      chooseTarget,
    )
  }
  const values = categoriesOf(column)
  const where = `${table.path}: column "${column.name}"`
  const { labels } = readingOf(where, values, stored.classes, settings)
  const classes = stored.classes.map(({ name }) => name)
  const read = [...placesOf(values)].flatMap(([value, [row, ...more]]) =>
    value === null ? [] : `${value} = ${classes[labels[row]] ?? 'left out'} (${more.length + 1})`,
  )
  const reading = `"${column.name}": ${read.length > 0 ? someOf(read, 20) : 'no values'}.`
  if (new Set(labels.filter((label) => label >= 0)).size < 2) {
    throw new InputError(
      `${table.path}: validation needs patients of at least two of the classes ${someOf(classes)}, and reads ${reading}`,
      chooseTarget,
    )
  }
  notes.push(reading)
  return { kind: 'classes', classes, labels }
}
