import type * as z from 'zod'
import { InputError } from './errors'

const mostIssuesShown = 5

/** Checks what a user supplied. `source` names it in the message: a file, or a part of a call. */
export function parseInput<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  source: string,
): z.output<Schema> {
  const result = schema.safeParse(value)
  if (result.success) return result.data
  const issues = result.error.issues
    .slice(0, mostIssuesShown)
    .map(({ path, message }) => (path.length > 0 ? `${path.join('.')}: ${message}` : message))
  throw new InputError(`${source}: ${issues.join('; ')}`)
}
