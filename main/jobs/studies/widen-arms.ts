import { groupBy } from '../../rules/group-by'
import type { Recipe } from '../../contract/study'
import { type FeatureColumn, featureColumnsOf } from '../../engine/study/columns'
import { presenceName } from '../../engine/study/tabulate'
import { matchPattern } from '../../engine/validation/fitting/arms'
import type { ArmSettings } from '../../engine/validation/settings'

/**
 * For each column that belongs to no sequence (shape, presence), the per-sequence columns that it
 * replaces.
 */
function sharedColumns(recipe: Recipe): Map<string, string[]> {
  const keyOf = ({ part, region, quantity, delta }: FeatureColumn): string =>
    JSON.stringify([recipe.measurements.indexOf(part.choice), region, quantity.name, delta?.list])
  const bySequence = featureColumnsOf({ ...recipe, shape: 'each-sequence' })
  const alike = groupBy(bySequence, keyOf)
  const shapes = featureColumnsOf(recipe).filter(({ part }) => part.sequence === '')
  const namesOf = (columns: readonly FeatureColumn[] = []): string[] =>
    columns.map(({ name }) => name)
  return new Map([
    ...shapes.map((column) => [column.name, namesOf(alike.get(keyOf(column)))] as const),
    ...recipe.regions.map(({ name }) => {
      const own = bySequence.filter(({ sources }) => sources.includes(name))
      return [presenceName(name), namesOf(own)] as const
    }),
  ])
}

const matchesAny = (patterns: readonly string[], names: readonly string[]): boolean =>
  patterns.some((pattern) => names.some((name) => matchPattern(pattern, name) !== undefined))

/**
 * If an arm selects a region's features in one sequence, add that region's shape and presence
 * columns to it.
 */
export function widenArms(
  arms: readonly ArmSettings[],
  recipe: Recipe,
  columnNames: readonly string[],
): ArmSettings[] {
  if (arms.length === 0) return []
  const shared = [...sharedColumns(recipe)].filter(([name]) => columnNames.includes(name))
  return arms.map((arm) => {
    const takes = (name: string): boolean =>
      matchesAny(arm.features, [name]) && !matchesAny(arm.except, [name])
    const added = shared.filter(([name, others]) => !takes(name) && others.some(takes))
    const leftOut = shared.filter(
      ([, others]) => others.length > 0 && others.every((name) => matchesAny(arm.except, [name])),
    )
    // Drop a pattern that names only one sequence's shape, since it now matches no column.
    const replaced = (pattern: string): boolean =>
      !matchesAny([pattern], columnNames) &&
      added.some(([, others]) => matchesAny([pattern], others))
    return {
      ...arm,
      features: [
        ...arm.features.filter((feature) => !replaced(feature)),
        ...added.map(([name]) => name),
      ],
      except: [...arm.except, ...leftOut.map(([name]) => name)],
    }
  })
}
