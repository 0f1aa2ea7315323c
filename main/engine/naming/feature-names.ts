import { featureColumnsOf, type FeatureColumn } from '../study/columns'
import { deltaLists } from '../study/deltas'
import type { Protocol } from '../study/protocol'
import { presenceName } from '../study/tabulate'
import { placesIn, placeTitle } from './places'
import { parseRadiomicId, responseTitle } from './radiomic-id'

/** Gives the readable name of a feature, a clinical variable or a term of a model, from its id. */
export type FeatureNamer = (id: string) => string

interface NameParts {
  /** The measurement, sequence, region and map, as the id spells them. */
  readonly places: readonly (string | undefined)[]
  readonly image?: string
  readonly feature: string
  readonly details?: readonly string[]
  readonly deltaList?: number
}

function joinParts({ places, image, feature, details = [], deltaList }: NameParts): string {
  const where = [...places.map((place = '') => placeTitle(place)), image].filter(Boolean).join(', ')
  const how = details.length > 0 ? ` (${details.join(', ')})` : ''
  const delta = deltaList && deltaLists[deltaList - 1].title
  const name = `${where ? `${where}: ` : ''}${feature}${how}${delta ? `, ${delta}` : ''}`
  // A first word with a capital inside it, such as rCBV, keeps its spelling.
  return name.replace(/^[a-z](?![A-Z])/, (letter) => letter.toUpperCase())
}

/** From the id alone, as for a column of a table. */
function nameFromId(id: string): string | undefined {
  const parsed = parseRadiomicId(id)
  if (!parsed) return undefined
  const [start = '', list] = /^list(\d)(?:_|$)/.exec(parsed.prefix) ?? []
  const deltaList = Number(list)
  if (deltaList > deltaLists.length) return undefined
  return joinParts({ ...parsed, places: placesIn(parsed.prefix.slice(start.length)), deltaList })
}

/** Names a column from the protocol, so `columns` and `rename` do not affect the name. */
function nameFromColumn({ part, region, quantity, delta }: FeatureColumn): string {
  const { name, title, map } = quantity
  const what = title
    ? { feature: title }
    : (parseRadiomicId(name) ?? { image: responseTitle(name), feature: 'voxel value' })
  const places = [part.choice.name, part.sequence, region, map]
  return joinParts({ ...what, places, deltaList: delta?.list })
}

function measuredNames(protocol: Protocol): Map<string, () => string> {
  return new Map([
    ...featureColumnsOf(protocol).map(
      (column) => [column.name, (): string => nameFromColumn(column)] as const,
    ),
    ...protocol.regions.map(
      ({ name }) =>
        [
          presenceName(name),
          (): string => joinParts({ places: [name], feature: 'present' }),
        ] as const,
    ),
  ])
}

/**
 * Readable names, such as "T1ce, enhancing: GLCM joint entropy". A user's own column keeps its name.
 *
 * `ids` are the features and variables that will be shown together. Where two of them would read
 * alike, each gets its id in brackets. An id from outside the list never takes a name in use either.
 * With the `protocol` that measured them, renamed columns and measures such as volumes are named too.
 */
export function featureNamer(ids: Iterable<string> = [], protocol?: Protocol | null): FeatureNamer {
  const listed = new Set(ids)
  const measured = protocol ? measuredNames(protocol) : undefined
  const columnName = (id: string): string | undefined => measured?.get(id)?.() ?? nameFromId(id)

  function plainName(id: string): string {
    // A level of a category enters a model as `variable=level`.
    for (const { index } of id.matchAll(/=/g)) {
      const variable = id.slice(0, index)
      const name = columnName(variable) ?? (listed.has(variable) ? variable : undefined)
      if (name !== undefined) return `${name}: ${id.slice(index + 1)}`
    }
    return columnName(id) ?? id
  }

  const plain = new Map([...listed].map((id) => [id, plainName(id)]))
  const uses = new Map<string, number>()
  const use = (name: string): void => void uses.set(name, (uses.get(name) ?? 0) + 1)
  plain.forEach(use)

  const names = new Map<string, string>()
  return (id) => {
    const known = names.get(id)
    if (known !== undefined) return known
    const own = plain.get(id) ?? plainName(id)
    if (!listed.has(id)) use(own)
    // If two names collide, a user's column keeps its name, and only the other gets its id
    // appended.
    const isDistinct = uses.get(own) === 1 || (own === id && listed.has(id))
    const name = isDistinct ? own : `${own} [${id}]`
    names.set(id, name)
    return name
  }
}

/**
 * Replaces the feature ids in a sentence with readable names. An id is a word that is quoted or has
 * an underscore.
 */
export function withFeatureNames(sentence: string, nameOf: FeatureNamer): string {
  return sentence.replace(/(?<=")[^"\s]+(?=")|[^\s,;:()"]*_[^\s,;:()"]*\w/g, (id) => nameOf(id))
}

/** Whether every word of a search is in the feature's readable name or in its id. */
export function matchesSearch(search: string, { id, name }: { id: string; name: string }): boolean {
  const text = `${name} ${id}`.toLowerCase()
  return search
    .toLowerCase()
    .split(/[\s,:]+/)
    .every((word) => text.includes(word))
}
