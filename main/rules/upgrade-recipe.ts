import type { AnalysisSettings } from '../contract/results'
import type { Recipe } from '../contract/study'

/** What release 0.1.0 did, before these settings were there to choose otherwise. */
const firstRelease: Partial<Recipe> = { shape: 'each-sequence', absentRegions: 'missing' }

/** A stored recipe, from a model file or a run, that still measures what it did when it was stored. */
export function upgradeRecipe<Stored extends object>(stored: Stored): Stored {
  if ('absentRegions' in stored) return stored
  const { preprocessing } = stored as Partial<Recipe>
  return { ...firstRelease, ...stored, preprocessing: { ...preprocessing, compatibility: '0.1.0' } }
}

/** The stored settings of an analysis, with those that release 0.1.0 did not have. */
export function upgradeAnalysis(
  stored: Omit<AnalysisSettings, 'levels' | 'threshold'> & Partial<AnalysisSettings>,
): AnalysisSettings {
  // The keys keep their order, so that a repeated run writes the same bytes.
  return {
    ...stored,
    levels: stored.levels ?? [],
    threshold: stored.threshold ?? { use: 'fixed', value: 0.5 },
  }
}
