import { filters } from '../filters/table'
import { entryOf, type Versioned, type Versions, versionsOf } from '../table'
import type { FeatureSettings } from './settings'
import { families } from './table'

/** What all families share: normalising, resampling, re-segmenting and discretising. */
const extraction: Versioned = { id: 'extraction', version: 1 }

/** The versions of the code that these settings run. */
export function featureVersions(settings: FeatureSettings): Versions {
  const usedFamilies = settings.images.flatMap((image) => image.families ?? settings.families)
  const usedFilters = settings.images.flatMap(({ filter }) => filter ?? [])
  return {
    ...versionsOf('shared', [extraction]),
    ...versionsOf(
      'filter',
      usedFilters.map(({ use }) => entryOf(filters, use)),
    ),
    ...versionsOf(
      'family',
      usedFamilies.map(({ use }) => entryOf(families, use)),
    ),
  }
}
