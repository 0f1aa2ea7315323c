import { InputError } from '../input-error'
import { someOf } from '../message'
import { matchPattern } from '../validation/fitting/arms'
import { countsOf, levelsOf, valueKey } from './categories'

export const maxClasses = 20
/** A class's name lists at most this many of its values. */
const maxInName = 3

/**
 * A class, and the values that belong to it besides its own name. In a value, `*` matches any text.
 */
export interface ClassMeaning {
  readonly name: string
  readonly values: readonly (string | number)[]
}

/** How the user divided a column's values into classes. */
export interface Sides {
  readonly positive: readonly string[]
  readonly negative: readonly string[]
  readonly leaveOut: readonly string[]
}

type Values = readonly (string | null)[]

/**
 * Finds the list that holds a value. An exact match comes first, then a pattern, and last a bare
 * `*`.
 */
function listHolding(lists: readonly (readonly (string | number)[])[], value: string): number {
  const tests = [
    (own: string) => valueKey(own) === valueKey(value),
    (own: string) => own !== '*' && own.includes('*') && matchPattern(own, value) !== undefined,
    (own: string) => own === '*',
  ]
  const found = tests.map((fits) => lists.findIndex((list) => list.map(String).some(fits)))
  return found.find((place) => place >= 0) ?? -1
}

export function withCounts(some: readonly string[], values: Values): string {
  const counts = countsOf(values)
  return someOf(
    some.map((value) => `${value} (${counts.get(value) ?? 0})`),
    2 * maxClasses,
  )
}

export interface ClassReading {
  /** For each row, an index into the classes, or −1. */
  readonly labels: Int32Array
  /** The values that are in no class and were not asked to be left out. */
  readonly unplaced: readonly string[]
}

/** Puts each value in its class. None joins a class that does not list it. */
export function readClasses(
  values: Values,
  classes: readonly ClassMeaning[],
  leaveOut: readonly string[] = [],
): ClassReading {
  const lists = [
    leaveOut,
    ...classes.map((outcomeClass) => [outcomeClass.name, ...outcomeClass.values]),
  ]
  const places = new Map(levelsOf(values).map((value) => [value, listHolding(lists, value)]))
  return {
    labels: Int32Array.from(values, (value) =>
      value === null ? -1 : Math.max(-1, (places.get(value) ?? 0) - 1),
    ),
    unplaced: [...places].flatMap(([value, place]) => (place < 0 ? value : [])),
  }
}

/** Asks the user what to do with values that belong to no class. */
export function askAbout(
  where: string,
  open: readonly string[],
  values: Values,
  classes: readonly ClassMeaning[] = [],
): InputError {
  const known =
    classes.length > 0 ? ` The classes are: ${someOf(classes.map(({ name }) => name))}.` : ''
  const cause = `${where} holds values that are in no class: ${withCounts(open, values)}.${known}`
  const leaveOut = { action: 'List those to leave out', setting: 'leaveOut' }
  if (classes.length > 2) return new InputError(`${cause} Write them as the model does.`, leaveOut)
  return new InputError(
    `${cause} Say what each is. Once both classes are listed, any other value is left out. In a list, * stands for any text.`,
    { action: 'List the positive values', setting: 'positive' },
    { action: 'List the negative values', setting: 'negative' },
    leaveOut,
  )
}

/**
 * The command line splits a list at commas. This joins the parts of any value that itself contains
 * a comma.
 */
export function rejoined(list: readonly string[], levels: readonly string[]): string[] {
  const keys = new Set(levels.map(valueKey))
  const whole: string[] = []
  for (let first = 0; first < list.length;) {
    let end = list.length
    while (end > first + 1 && !keys.has(valueKey(list.slice(first, end).join(', ')))) end--
    whole.push(list.slice(first, end).join(', '))
    first = end
  }
  return whole
}

/**
 * Makes classes from the user's lists of values, with the negative class first. With no list, each
 * value is a class. With one list, the only remaining value becomes the other class.
 */
export function classesFromSides(where: string, values: Values, sides: Sides): ClassMeaning[] {
  const levels = levelsOf(values)
  const lists = [sides.leaveOut, sides.negative, sides.positive].map((own) => rejoined(own, levels))
  const inList = (place: number): string[] =>
    levels.filter((level) => listHolding(lists, level) === place)
  const [, negative, positive] = lists
  const both = negative.find((own) => positive.some((other) => valueKey(own) === valueKey(other)))
  if (both) throw new InputError(`"${both}" is listed as both positive and negative.`)
  const rest = inList(-1)
  if (negative.length + positive.length === 0) return rest.map((name) => ({ name, values: [] }))
  const absent = [...negative, ...positive].find((own) =>
    levels.every((level) => listHolding([[own]], level) < 0),
  )
  if (absent !== undefined) {
    throw new InputError(
      `${where} has no value "${absent}". Its values are: ${withCounts(levels, values)}.`,
    )
  }
  if ((negative.length === 0 || positive.length === 0) && rest.length > 1)
    throw askAbout(where, rest, values)
  const groups = [1, 2].map((side) => (lists[side].length > 0 ? inList(side) : rest))
  if (groups.some(({ length }) => length === 0))
    throw new InputError(`${where} has no value left for the other class.`)
  return groups.map((group, side) => {
    const other = groups[1 - side]
    // Class names appear in reports, so leave out rare values, which could identify a patient.
    const isAllElse = group.length > maxInName && group.length + other.length === levels.length
    const isRest = (lists[side + 1].includes('*') || isAllElse) && other.length === 1
    const name =
      group.length === 1 ? group[0] : isRest ? `not ${other[0]}` : someOf(group, maxInName)
    return { name, values: group }
  })
}
