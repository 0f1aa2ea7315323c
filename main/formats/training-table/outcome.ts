import { InputError } from '../../contract/errors'
import type { SurvivalColumns } from '../../contract/tables'
import type { TrainingTable } from '../../contract/training-table'
import type { ClassOutcome, SurvivalOutcome } from '../../engine/learning/dataset'
import { placesOf } from '../../engine/statistics/descriptive'
import { readSurvival, someOf } from '../table'
import { censoredTimeIn } from '../table/survival'
import { alignedNumbers, categoriesAt, levelsOf } from './columns'
import type { JoinedTables } from './joined'

const mostClasses = 20

/** A row with no class has the label −1. */
export function classesIn(
  tables: JoinedTables,
  target: string,
  { positive, negative }: Pick<TrainingTable, 'positive' | 'negative'>,
): ClassOutcome {
  const located = tables.require(target)
  const where = `${located.table.path}: column "${located.column.name}"`
  const values = categoriesAt(located)
  const levels = levelsOf(values)
  if (levels.length < 2) {
    throw new InputError(
      `${where} holds ${levels.length === 0 ? 'no value' : `only "${levels[0]}"`}, and a target needs two classes. Check --target.`,
    )
  }
  const resolve = (value: string): string => {
    const spelt = located.column.numbers ? String(Number(value)) : value.toLowerCase()
    const level = levels.find((own) => own.toLowerCase() === spelt)
    if (level === undefined)
      throw new InputError(
        `${where} has no value "${value}". Its values are: ${someOf(levels, 20)}.`,
      )
    return level
  }
  const sides = [negative, positive].map((side) => side.map(resolve))
  const both = sides[0].find((level) => sides[1].includes(level))
  if (both) throw new InputError(`"${both}" is in both --positive and --negative. Put it in one.`)
  const rest = levels.filter((level) => !sides.flat().includes(level))
  const groups =
    sides.flat().length > 0
      ? sides.map((side) => (side.length > 0 ? side : rest))
      : levels.map((level) => [level])
  if (groups.length > mostClasses) {
    throw new InputError(
      `${where} has ${groups.length} different values, and a target can have at most ${mostClasses} classes. Group them with --positive or --negative; for survival, use --time and --event.`,
    )
  }
  const classes = groups.map((group, side) =>
    group.length > 1 && sides[side].length === 0 && sides[1 - side].length === 1
      ? `not ${sides[1 - side][0]}`
      : someOf(group, 3),
  )
  const labelOf = new Map<string | null, number>(
    groups.flatMap((group, label) => group.map((level) => [level, label] as const)),
  )
  const labels = Int32Array.from(values, (value) => labelOf.get(value) ?? -1)
  const counts = placesOf(labels)
  const listed = classes
    .map((name, label) => `${name} (${counts.get(label)?.length ?? 0})`)
    .join(', ')
  const advice =
    classes.length === 2
      ? `The positive class is ${classes[1]}.`
      : 'To merge them into two, give --positive or --negative.'
  tables.notes.push(`Classes of "${located.column.name}", with their rows: ${listed}. ${advice}`)
  return { kind: 'classes', classes, labels }
}

/** A row with no record has NaN days. Undefined where no option names an endpoint. */
export function survivalIn(
  tables: JoinedTables,
  settings: SurvivalColumns,
): SurvivalOutcome | undefined {
  const { time, start, end, event, censoredTime } = settings
  const columns = [time, start, end, event, censoredTime].flatMap((name) =>
    name ? [tables.require(name)] : [],
  )
  if (columns.length === 0) return undefined
  const [{ table, rows }] = columns
  const { days, events, summary } = readSurvival(table, settings)
  const second = censoredTimeIn(table, settings)
  if (second) tables.require(second)
  tables.notes.push(...summary.notes)
  return {
    kind: 'survival',
    days: alignedNumbers(days, rows),
    events: Uint8Array.from(alignedNumbers(events, rows)),
  }
}
