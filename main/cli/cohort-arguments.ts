import { InvalidArgumentError } from 'commander'
import type { Condition } from '../contract/cohort-filter'
import { type LabelNaming, labelNaming } from '../rules/labels'
import { commaList } from './arguments'

/** Reads `brats`, or `1=necrosis,2=oedema`. */
export function namingOf(text: string): LabelNaming {
  const pairs = commaList(text).map((pair) => pair.split('=').map((part) => part.trim()))
  const naming = labelNaming.safeParse(text.includes('=') ? Object.fromEntries(pairs) : text)
  if (naming.success) return naming.data
  throw new InvalidArgumentError('Give brats, brats-2023, or names such as 1=necrosis,2=oedema.')
}

/** Reads `age>=60`, `grade=2|3`, `diagnosis~glioblastoma` or `mask is present`, and adds it to those before. */
export function addCondition(text: string, earlier: readonly Condition[] = []): Condition[] {
  const presence = /^(.+) is (present|missing)$/.exec(text)
  if (presence)
    return [
      ...earlier,
      { field: presence[1].trim(), is: presence[2] as Condition['is'], values: [] },
    ]
  const parts = /^(.+?)(!=|<=|>=|==?|<|>|~)(.+)$/.exec(text)
  if (!parts)
    throw new InvalidArgumentError(
      'Write it like "age>=60", "grade=2|3", "site~london" or "mask is present".',
    )
  const [, field, sign, values] = parts
  const is = (sign === '~' ? 'contains' : sign.replace('==', '=')) as Condition['is']
  return [
    ...earlier,
    { field: field.trim(), is, values: values.split('|').map((value) => value.trim()) },
  ]
}
