import * as z from 'zod'

/** What every feature family, filter, step, selector and learner declares about itself. */
export interface Entry<Params extends z.ZodObject = z.ZodObject> {
  readonly id: string
  /** Help text for forms and the reference: what it does and when to choose it. */
  readonly doc: string
  readonly params: Params
}

/** A part of the way from scans to features. Cache keys and model files record its version. */
export interface Versioned {
  readonly id: string
  /** Raise it when the part's output changes by more than rounding error. */
  readonly version: number
}

/** The versions of some parts, by names such as `family/glcm` and `region/ring`. */
export type Versions = Readonly<Record<string, number>>

export function versionsOf(table: string, entries: readonly Versioned[]): Versions {
  return Object.fromEntries(entries.map(({ id, version }) => [`${table}/${id}`, version]))
}

/** One entry of a table with its parameters, as a study file spells it. */
export type Choice = { readonly use: string } & Readonly<Record<string, unknown>>

/** The schema of `{ use: <id>, ...params }` for any entry of a table. */
export function choiceOf(table: readonly Entry[]): z.ZodType<Choice> {
  const options = table.map(({ id, doc, params }) =>
    params
      .safeExtend({ use: z.literal(id) })
      .strict()
      .describe(doc),
  )
  const [first, ...rest] = options
  return z.discriminatedUnion('use', [first, ...rest], {
    error: `"use" must be one of: ${table.map(({ id }) => id).join(', ')}`,
  }) as unknown as z.ZodType<Choice>
}

/** Looks up an id that a schema has already checked, so a miss is a bug. */
export function entryOf<E extends { readonly id: string }>(table: readonly E[], id: string): E {
  const entry = table.find((candidate) => candidate.id === id)
  if (!entry) throw new Error(`No table entry is named "${id}"`)
  return entry
}
