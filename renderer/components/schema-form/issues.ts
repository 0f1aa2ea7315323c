import { createContext, use } from 'react'
import type * as z from 'zod'

export type Path = readonly PropertyKey[]

/** The settings' validation errors. Each field shows those at its path. */
export const Issues = createContext<readonly z.core.$ZodIssue[]>([])

/** The entries, settings and `path=value` choices that are not offered, unless they are in use. */
export const Withheld = createContext<ReadonlySet<string>>(new Set())

export function useIssue(path: Path): { own?: string; within?: string } {
  const within = use(Issues).filter((issue) => path.every((key, at) => issue.path[at] === key))
  return {
    own: within.find((issue) => issue.path.length === path.length)?.message,
    within: within.at(0)?.message,
  }
}
