import type { ModelDetails } from '../../contract/model'
import type { FitDescription, Results } from '../../contract/results'
import { type FeatureNamer, featureNamer } from '../../engine/naming/feature-names'
import type { Protocol } from '../../engine/study/protocol'

export {
  type FeatureNamer,
  featureNamer,
  matchesSearch,
  withFeatureNames,
} from '../../engine/naming/feature-names'

const idsOf = (items: readonly { readonly name: string }[] = []): string[] =>
  items.map(({ name }) => name)

function termsOf({ weights = [], hazardRatios }: FitDescription['explanation']): string[] {
  return [...weights.flatMap(({ terms }) => idsOf(terms)), ...idsOf(hazardRatios)]
}

/** The features, variables and terms that the results mention. */
function idsIn(results: Results): string[] {
  const { cohort, reference, validations, fits, signature, importance, featureValues } = results
  return [
    ...cohort.covariates,
    ...(reference?.variables ?? []),
    ...idsOf(importance),
    ...idsOf(featureValues),
    ...(signature ? termsOf(signature.explanation) : []),
    ...validations[0].candidates.flatMap(({ stability }) => idsOf(stability.features)),
    ...fits.flatMap(({ selected, rankings, explanation }) => [
      ...selected,
      ...rankings.flatMap(({ features }) => idsOf(features)),
      ...termsOf(explanation),
    ]),
  ]
}

/**
 * The readable names of a run's features, which are the same in all its figures, tables and text.
 */
export function featureNamerOf(results: Results, protocol?: Protocol | null): FeatureNamer {
  return featureNamer(idsIn(results), protocol)
}

/** The names of a model's inputs. A model of a table has no recipe. */
export function inputNamerOf({
  inputs,
  recipe,
}: Pick<ModelDetails, 'inputs' | 'recipe'>): FeatureNamer {
  return featureNamer(idsOf(inputs), recipe)
}
