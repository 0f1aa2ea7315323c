import { InputError } from '../../input-error'
import type { Column } from '../../learning/dataset'
import type { ArmSettings } from '../settings'

type Named = Pick<Column, 'name' | 'role'>

export interface Arm<Own = Column> {
  readonly name: string
  readonly columns: readonly Own[]
  /**
   * Each feature's stem: the part of its name that the pattern's wildcards matched. Features of
   * different arms are matched by it.
   */
  readonly stems: ReadonlyMap<string, string>
}

/** The text that a pattern's wildcards match in a name. Undefined if the pattern does not match. */
export function matchPattern(pattern: string, name: string): string | undefined {
  const [head, ...parts] = pattern.toLowerCase().split('*')
  const text = name.toLowerCase()
  const tail = parts.pop()
  if (tail === undefined) return text === head ? name : undefined
  if (!text.startsWith(head) || !text.endsWith(tail)) return undefined
  let at = head.length
  let stem = ''
  for (const part of parts) {
    const found = text.indexOf(part, at)
    if (found < 0) return undefined
    stem += name.slice(at, found)
    at = found + part.length
  }
  const end = text.length - tail.length
  return at <= end ? stem + name.slice(at, end) : undefined
}

function armOf<Own extends Named>(
  { name, features, except, covariates }: ArmSettings,
  all: readonly Own[],
): Arm<Own> {
  const stems = new Map<string, string>()
  const candidates = all.filter(({ role }) => role === 'feature')
  for (const pattern of features) {
    const matches = candidates.flatMap((column) => {
      const stem = matchPattern(pattern, column.name)
      return stem === undefined ? [] : [[column.name, stem] as const]
    })
    if (matches.length === 0 && pattern !== '*') {
      const examples = candidates.slice(0, 3).map((column) => column.name)
      throw new InputError(
        `In the arm "${name}", no feature matches "${pattern}". ${examples.length > 0 ? `Features have names such as ${examples.join(', ')}.` : 'There is no feature.'}`,
        { action: 'Change the pattern', setting: '.features' },
      )
    }
    for (const [feature, stem] of matches) {
      if (except.every((other) => matchPattern(other, feature) === undefined))
        stems.set(feature, stem)
    }
  }
  const columns = all.filter((column) =>
    column.role === 'feature' ? stems.has(column.name) : covariates,
  )
  if (columns.length === 0) {
    throw new InputError(`The arm "${name}" has no features and no covariates.`, {
      action: 'Give it some',
      setting: '',
    })
  }
  return { name, columns, stems }
}

export function armsOf<Own extends Named>(
  arms: readonly ArmSettings[],
  columns: readonly Own[],
): Arm<Own>[] {
  const whole = { name: 'all features', features: ['*'], except: [], covariates: true }
  return (arms.length > 0 ? arms : [whole]).map((arm) => armOf(arm, columns))
}
