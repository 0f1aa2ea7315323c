import * as z from 'zod'
import { choiceOf, entryOf, type Versions, versionsOf } from '../table'
import { flagsOf, type NeedFlags, type RegionDefinition } from './definition'
import { regionKinds } from './table'

const maxRegions = 100

function sourcesOf(definition: RegionDefinition): string[] {
  const sources = entryOf(regionKinds, definition.use).sources?.(definition) ?? []
  return [...sources, definition.within].filter((name) => name !== undefined)
}

/** Returns the first error in the references between definitions, or null. */
function findDefinitionError(definitions: readonly RegionDefinition[]): string | null {
  const sources = new Map<string, string[]>()
  for (const definition of definitions) {
    if (sources.has(definition.name)) return `Two regions are named "${definition.name}"`
    const own = entryOf(regionKinds, definition.use).fault?.(definition)
    if (own) return own
    sources.set(definition.name, sourcesOf(definition))
  }
  for (const [name, used] of sources) {
    const unknown = used.find((source) => !sources.has(source))
    if (unknown) {
      return `"${name}" refers to "${unknown}", but the regions are: ${[...sources.keys()].join(', ')}`
    }
  }
  while (sources.size > 0) {
    const ready = [...sources].find(([, used]) => !used.some((source) => sources.has(source)))
    if (!ready) return `These regions are defined in a circle: ${[...sources.keys()].join(', ')}`
    sources.delete(ready[0])
  }
  return definitions.some(({ extract }) => extract) ? null : 'At least one region must be extracted'
}

export const regionSettings = z
  .array(choiceOf(regionKinds) as unknown as z.ZodType<RegionDefinition>)
  .min(1)
  .max(maxRegions)
  .superRefine((definitions, context) => {
    const message = findDefinitionError(definitions)
    if (message) context.addIssue({ code: 'custom', message })
  })
  .prefault([{ name: 'tumour', use: 'labels' }])
  .describe('Named regions, which may be made from each other in any order.')

export type RegionSettings = z.output<typeof regionSettings>

/** The regions that choose labels by name, and those that are made from them. */
export function regionsOfNamedLabels(definitions: RegionSettings): string[] {
  const needsNames = (own: RegionDefinition): boolean =>
    (own.use === 'labels' &&
      ((own.labels ?? []) as (string | number)[]).some((id) => Number.isNaN(Number(id)))) ||
    definitions.some((other) => sourcesOf(own).includes(other.name) && needsNames(other))
  return definitions.filter(needsNames).map(({ name }) => name)
}

/** What preprocessing must find for these regions. */
export function regionNeeds(definitions: RegionSettings): NeedFlags {
  return flagsOf(definitions.flatMap(({ use }) => entryOf(regionKinds, use).needs ?? []))
}

export function regionVersions(definitions: RegionSettings): Versions {
  return versionsOf(
    'region',
    definitions.map(({ use }) => entryOf(regionKinds, use)),
  )
}

/** The sequences whose values these regions read. */
export function regionSequences(definitions: RegionSettings): string[] {
  return definitions.flatMap(
    (definition) => entryOf(regionKinds, definition.use).sequences?.(definition) ?? [],
  )
}
