import { protocolNeeds, seriesSequences } from '../engine/study/protocol'
import { protocolVersions } from '../engine/study/versions'
import type { Versions } from '../engine/table'
import { nyulStep, preparationSteps, type StepEntry } from '../contract/preprocessing-steps'
import type { Recipe } from '../contract/study'

/** The version of each part that takes scans to this recipe's features, and of no other part. */
export function recipeVersions(recipe: Recipe): Versions {
  const request = {
    settings: recipe.preprocessing,
    needs: protocolNeeds(recipe),
    hasSeries: seriesSequences(recipe).length > 0,
  }
  const versionOf = ({ version, firstVersion = version }: StepEntry): number =>
    recipe.preprocessing.compatibility ? firstVersion : version
  const steps = Object.entries<StepEntry>({
    ...preparationSteps,
    'preprocessing.standardise': nyulStep,
  })
    .filter(([, { affects }]) => affects(request))
    .map(([name, step]) => [name.replace('.', '/'), versionOf(step)] as const)
  return { ...Object.fromEntries(steps), ...protocolVersions(recipe) }
}

/** The parts of a recipe that have changed since `recorded`, as "family/glcm (version 1, now 2)". */
export function changedParts(recipe: Recipe, recorded: Versions): string[] {
  return Object.entries(recipeVersions(recipe))
    .filter(([part, version]) => Object.hasOwn(recorded, part) && recorded[part] !== version)
    .map(([part, version]) => `${part} (version ${recorded[part]}, now ${version})`)
}
