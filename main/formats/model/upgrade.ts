import * as z from 'zod'
import { recipeVersions } from '../../rules/recipe-versions'
import { recipeSettings } from '../../contract/study'
import { upgradeRecipe } from '../../rules/upgrade-recipe'

/** Version 1 had one name for all the code that measured features. */
const firstAlgorithm = 'features/1 measurements/1'

/** Under that name every part had version 1, except these. */
const firstVersions: Readonly<Partial<Record<string, number>>> = {
  'preprocessing/align': 2,
  'preprocessing/findMotion': 3,
  'preprocessing/findBrain': 2,
  'preprocessing/moveScan': 2,
  'preprocessing/moveSeries': 2,
}

const firstContent = z.looseObject({
  recipe: z
    .looseObject({
      settings: z.looseObject({}).transform(upgradeRecipe).pipe(recipeSettings),
      algorithm: z.string(),
    })
    .nullable(),
})

/**
 * Drops `rest`, which put every unlisted value in one class. The user is now asked about unlisted
 * values.
 */
const firstClasses = z.looseObject({
  outcome: z.looseObject({
    classes: z.array(z.object({ name: z.unknown(), values: z.unknown() })),
  }),
})

function fromVersion1(written: unknown): unknown {
  const content = firstClasses.safeParse(written).data ?? written
  const { data } = firstContent.safeParse(content)
  if (!data?.recipe) return content
  const { algorithm, ...recipe } = data.recipe
  const versions = Object.keys(recipeVersions(recipe.settings)).map(
    // Version 0 matches no real version, so features from an unknown algorithm are always reported
    // as changed.
    (part) => [part, algorithm === firstAlgorithm ? (firstVersions[part] ?? 1) : 0] as const,
  )
  return { ...data, recipe: { ...recipe, versions: Object.fromEntries(versions) } }
}

/**
 * Each function upgrades a file's content by one version. Content that it cannot read is left for
 * the schema to refuse.
 */
const upgrades = [fromVersion1]

export const formatVersion = upgrades.length + 1

/** Upgrades the content of a model file from any released version to the current version. */
export function upgradeContent(content: unknown, version: number): unknown {
  return upgrades.slice(version - 1).reduce((older, upgrade) => upgrade(older), content)
}
