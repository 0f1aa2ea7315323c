import type { StudyOutcome } from '../../../main/contract/study'

export type Classes = Extract<StudyOutcome, { use: 'classes' }>['classes']

/** The values of the negative class, and those of the positive one. */
export type Sides = readonly (readonly string[])[]

/** The name of a class with no value. It has no patients, so the study cannot run yet. */
const unchosen = 'not chosen yet'

/** Null where there are not two classes, or where one has a pattern or a value that the cohort lacks. */
export function sidesOf(classes: Classes, values: readonly string[]): Sides | null {
  if (classes.length === 0) return [[], []]
  const sides = classes.map(({ name, values: listed }) => [
    ...new Set([...values.filter((value) => value === name), ...listed.map(String)]),
  ])
  const isPlain = sides.every((side, n) =>
    side.length > 0 ? side.every((own) => values.includes(own)) : classes[n].name === unchosen,
  )
  return sides.length === 2 && isPlain ? sides : null
}

function nameOf(own: readonly string[], other: readonly string[]): string {
  if (own.length === 0) return unchosen
  if (own.length <= 3) return own.join(' or ').slice(0, 200)
  return other.length === 1 ? `not ${other[0]}` : `${own[0]} and ${own.length - 1} others`
}

/**
 * Assigns these values to one class, and removes them from the other. A name that the user gave is
 * kept.
 */
export function withSide(
  classes: Classes,
  values: readonly string[],
  side: number,
  chosen: readonly string[],
): Classes {
  const before = sidesOf(classes, values) ?? [[], []]
  const rest = before[1 - side].filter((value) => !chosen.includes(value))
  if (chosen.length + rest.length === 0) return []
  const sides = side === 0 ? [chosen, rest] : [rest, chosen]
  return sides.map((own, n) => {
    const given = classes.at(n)?.name
    const isTheirs =
      own.length > 0 &&
      given &&
      !values.includes(given) &&
      given !== nameOf(before[n], before[1 - n])
    return { name: isTheirs ? given : nameOf(own, sides[1 - n]), values: [...own] }
  })
}
