import { mean, placesOf, sum } from '../../statistics/descriptive'
import { finiteOrNull } from './discrimination'
import type { Candidate } from '../plan'
import type { Stability, Validation } from '../results'

const mostShown = 100

/** From the features that each fold selected, out of `offered`. */
export function stabilityOf(
  selections: readonly (readonly string[])[],
  offered: number,
): Stability {
  const folds = selections.length
  const features = [...placesOf(selections.flat())]
    .map(([name, places]) => ({ name, share: places.length / folds }))
    .sort((a, b) => b.share - a.share)
  const meanSelected = mean(selections.map((own) => own.length))
  // Nogueira, Sechidis and Brown (2018): the variance of selection, against that of random choice.
  const observed = (folds / (folds - 1)) * sum(features.map(({ share }) => share * (1 - share)))
  const byChance = meanSelected * (1 - meanSelected / Math.max(offered, features.length))
  return {
    index: finiteOrNull(1 - observed / byChance),
    meanSelected,
    features: features.slice(0, mostShown),
  }
}

export function sharedFeaturesOf(
  candidates: readonly Candidate[],
  stabilities: readonly Stability[],
): Validation['sharedFeatures'] {
  const usual = candidates.flatMap(({ arm }, c) =>
    // Where every feature is always kept, nothing was selected.
    stabilities[c].meanSelected >= arm.stems.size
      ? []
      : stabilities[c].features
          .filter(({ share }) => share >= 0.5)
          .map(({ name }) => ({ stem: arm.stems.get(name), arm: arm.name })),
  )
  return [...placesOf(usual.map(({ stem }) => stem))]
    .flatMap(([name, places]) =>
      name ? [{ name, arms: [...new Set(places.map((place) => usual[place].arm))] }] : [],
    )
    .filter(({ arms }) => arms.length > 1)
    .sort((a, b) => b.arms.length - a.arms.length)
}
