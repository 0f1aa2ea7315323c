import type { Family, Feature } from '../features/family'
import { families } from '../features/table'
import { filters } from '../filters/table'

/** The parts of a radiomic feature's id, in Gyrus's spelling or in PyRadiomics'. */
export interface RadiomicId {
  /** What stands before the image, such as `t1ce_enhancing`. */
  readonly prefix: string
  /** The filter's response in words. Empty for the unfiltered image. */
  readonly image: string
  /** As in "GLCM joint entropy". */
  readonly feature: string
  /** How it was computed, where that is not the usual way: "2D", "distance 2". */
  readonly details: readonly string[]
  readonly family: Family
}

/** A filter's response in words, or undefined if no filter gives that name. */
export function responseTitle(response: string): string | undefined {
  // R writes a dot for each hyphen of a column's name.
  const name = response.replaceAll('.', '-').replace(/(?<=\d)p(?=\d)/g, '.')
  if (name.endsWith('-z')) {
    const plain = responseTitle(response.slice(0, -2))
    return plain === undefined ? undefined : `${plain} z-scored`.trim()
  }
  const title = filters.flatMap(({ titles }) => titles).find(([pattern]) => pattern.test(name))
  return title && name.replace(title[0], title[1]).replaceAll('-', ' ')
}

/** The endings that say how a family was computed, in the order in which they are written. */
const endings: readonly (readonly [RegExp, string])[] = [
  [/^_3D(_avg)?(?=_|$)/, ''],
  [/^_2D(_avg)?(?=_|$)/, '2D'],
  [/^_2_5D(_avg)?(?=_|$)/, '2.5D'],
  [/^_comb(?=_|$)/, 'directions merged'],
  [/^_planes(?=_|$)/, 'mean of planes'],
  [/^_d(\d+)(?=_|$)/, 'distance $1'],
  [/^_a(\d+)(?=_|$)/, '$1°'],
  [/^_(?=[RLAPIS])((?:[RL]\d?)?(?:[AP]\d?)?(?:[IS]\d?)?)(?=_|$)/, 'direction $1'],
  [/^_fbs(\d+)_(\d+)(?=_|$)/, 'bin width $1.$2'],
  [/^_fbs(\d+)(?=_|$)/, 'bin width $1'],
  [/^_fbn(\d+)_(brain|resegmentation)(?=_|$)/, '$1 bins over the $2'],
  [/^_fbn(\d+)(?=_|$)/, '$1 bins'],
  [/^_([^_]*)/, '$1'],
]

function detailsOf(ending: string): string[] {
  for (const [pattern, words] of endings) {
    const found = pattern.exec(ending)?.[0]
    if (found) return [found.replace(pattern, words), ...detailsOf(ending.slice(found.length))]
  }
  return []
}

/** A family's features, with those that its parameters could have added under this name. */
function featuresOf(family: Family, name: string): readonly Feature<unknown>[] {
  const percent = /p(\d+(?:_\d+(?=_|$))?)/.exec(name)?.[1]
  if (percent === undefined) return family.features
  const asked = [Number(percent.replace('_', '.'))]
  const added = family.addedFeatures?.({ percentiles: asked, percentileAreas: asked })
  return [...family.features, ...(added ?? [])]
}

/** Lower case within a sentence, except for a name such as "Moran's I". */
const inSentence = (name: string): string =>
  /^\w+'s /.test(name) ? name : name.charAt(0).toLowerCase() + name.slice(1)

function featureOf(tag: string, rest: string): Omit<RadiomicId, 'prefix' | 'image'> | undefined {
  const family = families.find((family) => family.tag === tag || family.pyradiomics === tag)
  if (!family) return undefined
  // The longest match wins: `glnu_norm` is a feature of its own, not a variant of `glnu`.
  const found = featuresOf(family, rest)
    .map(({ id, name, pyradiomics }) => ({
      name,
      id: family.tag === tag ? id : (pyradiomics ?? id),
    }))
    .filter(({ id }) => rest === id || rest.startsWith(`${id}_`))
    .sort((a, b) => b.id.length - a.id.length)
    .at(0)
  return (
    found && {
      family,
      feature: `${family.shortTitle} ${inSentence(found.name)}`.trim(),
      details: detailsOf(rest.slice(found.id.length)).filter((words) => words !== ''),
    }
  )
}

/** Undefined unless the id holds a known image, family and feature, in that order. */
export function parseRadiomicId(id: string): RadiomicId | undefined {
  const words = id.split('_')
  for (let at = 0; at + 2 < words.length; at++) {
    const feature = featureOf(words[at + 1], words.slice(at + 2).join('_'))
    const image = feature && responseTitle(words[at])
    if (feature && image !== undefined)
      return { ...feature, image, prefix: words.slice(0, at).join('_') }
  }
  return undefined
}
