import type { Recipe } from '../contract/study'

/** Whether a recipe has habitats whose clusters must first be learned from the cohort. */
export function learnsHabitats({ regions }: Recipe): boolean {
  return regions.some(({ use, clusters }) => use === 'habitat' && !clusters)
}
