import type * as z from 'zod'

const kinds: Readonly<Partial<Record<string, string>>> = {
  int: 'a whole number',
  number: 'a number',
  string: 'some text',
  boolean: 'true or false',
  array: 'a list',
  tuple: 'a list',
}

const counted = (count: number | bigint, origin: string): string =>
  `${count} ${origin === 'string' ? 'character' : 'item'}${count === 1 ? '' : 's'}`

function plainWords(issue: z.core.$ZodRawIssue): string {
  const { input } = issue
  if (input === '' || input === undefined || Number.isNaN(input)) return 'Fill this in.'
  switch (issue.code) {
    case 'invalid_type':
      return `Give ${kinds[issue.expected] ?? 'a group of named settings'}.`
    case 'too_small': {
      const { origin, minimum, inclusive } = issue
      if (origin === 'string' || origin === 'array')
        return `Give at least ${counted(minimum, origin)}.`
      return inclusive ? `Give ${minimum} or more.` : `Give more than ${minimum}.`
    }
    case 'too_big': {
      const { origin, maximum, inclusive } = issue
      if (origin === 'string' || origin === 'array')
        return `Give at most ${counted(maximum, origin)}.`
      return inclusive ? `Give ${maximum} or less.` : `Give less than ${maximum}.`
    }
    case 'invalid_value':
      return `Give one of: ${issue.values.map(String).join(', ')}.`
    case 'unrecognized_keys': {
      const named = issue.keys.slice(0, 5).map((key) => `"${key}"`)
      return `There is no setting ${named.join(', ')} here. Check the spelling.`
    }
    case 'not_multiple_of':
      return `Give a multiple of ${issue.divisor}.`
    case 'invalid_format':
      return 'This has characters that are not allowed here.'
    default:
      return 'This is none of the forms that the setting takes.'
  }
}

/** For `safeParse`: says in plain words what a schema refuses, unless it has words of its own. */
export const plainIssues: z.core.ParseContext<z.core.$ZodIssue> = { error: plainWords }
