import type * as z from 'zod'
import { plainIssues } from '../engine/plain-issues'
import { InputError } from './errors'

export { plainIssues }

const maxIssuesShown = 5

/** Checks what a user supplied. `source` names it in the message: a file, or the study. */
export function parseInput<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  source?: string,
): z.output<Schema> {
  const result = schema.safeParse(value, plainIssues)
  if (result.success) return result.data
  const issues = result.error.issues
    .slice(0, maxIssuesShown)
    .map(({ path, message }) => [path.join('.'), message].filter(Boolean).join(': '))
    .map((sentence) => (sentence.endsWith('.') ? sentence : `${sentence}.`))
  throw new InputError([source, issues.join(' ')].filter(Boolean).join(': '))
}
