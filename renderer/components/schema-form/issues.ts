import { createContext, use } from 'react'
import type * as z from 'zod'

export type Path = readonly PropertyKey[]

/** What the settings' schema refuses, for each field to show its own. */
export const Issues = createContext<readonly z.core.$ZodIssue[]>([])

/** For `safeParse`: a field that is still empty is not told about NaN and lengths. */
export const plainIssues: z.core.ParseContext<z.core.$ZodIssue> = {
  error: ({ input, code, ...issue }) => {
    if (input === '' || input === undefined || Number.isNaN(input)) return 'Fill this in.'
    if (code === 'invalid_type' && issue.expected === 'int') return 'Give a whole number.'
    return undefined
  },
}

export function useIssue(path: Path): { own?: string; within?: string } {
  const within = use(Issues).filter((issue) => path.every((key, at) => issue.path[at] === key))
  return {
    own: within.find((issue) => issue.path.length === path.length)?.message,
    within: within.at(0)?.message,
  }
}
