import { mean } from '../../../main/engine/statistics/descriptive'

const present = (entries) =>
  Object.fromEntries(entries.filter(([, value]) => value !== null && value !== undefined))
/** `truth` is left out where it is not known. */
const interval = (estimate, truth?) =>
  estimate && [estimate.value, estimate.low, estimate.high, truth]

/**
 * The p-values of one cohort's results whose null hypothesis is true, and its intervals. `fresh`
 * holds the scores of the same fitted models on new patients.
 */
export function findingsOf(results, { chance = false, power, logHazardRatios = [] }, fresh?) {
  const { reference, validations, hazardRatios, permutationTest, addedValue } = results
  const [{ overall, baselines, comparisons, riskGroups, sites }] = validations
  const { scores } = overall
  const [rivals] = comparisons
  const [cox] = hazardRatios
  const terms = cox?.terms ?? []
  const half = chance ? 0.5 : undefined
  const positive = scores.classes?.[1]
  const horizon = scores.horizons?.[0]
  const pValues = present([
    ['gain over the reference', reference.gain.p],
    ...baselines.map(({ name, gain }) => [`gain over ${name}`, chance ? gain.p : null]),
    ['difference of two arms', rivals?.p],
    ['McNemar', rivals?.mcNemar?.p],
    ['log-rank', chance ? riskGroups?.logRank.p : null],
    ['permutation', permutationTest?.p],
    ...terms.map(({ p }, j) => [`hazard ratio ${j + 1}`, logHazardRatios[j] === 0 ? p : null]),
    ...terms.map((term, j) => [`proportional hazards ${j + 1}`, term.proportionalHazardsP]),
    ['proportional hazards', cox?.proportionalHazardsP],
  ])
  const intervals = present([
    ['headline', interval(results.headline, half)],
    ['gain over the reference', interval(reference.gain.difference, chance ? 0 : undefined)],
    ['reference', interval(reference.alone, half)],
    ['reference plus features', interval(reference.withFeatures, half)],
    ...baselines.slice(1).flatMap(({ name, scores: own, gain }, b) => [
      [name, interval(own.discrimination, half)],
      [`gain over ${name}`, interval(gain.difference, chance ? 0 : fresh?.gains[b + 1])],
    ]),
    ['difference of two arms', interval(rivals?.difference, 0)],
    ['difference in accuracy', interval(rivals?.mcNemar?.difference, 0)],
    ['within sites', interval(sites?.within, 0.5)],
    ...(sites?.each ?? []).flatMap(({ name, discrimination, accuracy }, n) => [
      [`AUC of site ${name}`, interval(discrimination, 0.5)],
      [`accuracy of site ${name}`, interval(accuracy, fresh?.sites.each[n].accuracy.value)],
    ]),
    ['accuracy', interval(scores.accuracy, fresh?.scores.accuracy.value)],
    [
      'balanced accuracy',
      interval(scores.balancedAccuracy, fresh?.scores.balancedAccuracy.value ?? half),
    ],
    ['Brier score', interval(scores.brier ?? horizon?.brier, fresh?.scores.brier.value)],
    ...['sensitivity', 'specificity', 'precision', 'f'].map((name) => [
      name,
      interval(positive?.[name], fresh?.scores.classes[1][name]?.value),
    ]),
    ['time-dependent AUC', interval(horizon?.auc, half)],
    ...terms.map(({ hazardRatio }, j) => [
      `hazard ratio ${j + 1}`,
      interval(hazardRatio, Math.exp(logHazardRatios[j])),
    ]),
  ])
  return { addedValue, pValues: power ? {} : pValues, intervals }
}

function shares(records, part, judge) {
  const names = new Set(records.flatMap((record) => Object.keys(record[part])))
  return [...names].map((name) => {
    const all = records.map((record) => record[part][name]).filter((own) => own !== undefined)
    return { name, count: all.length, share: mean(judge(all).map(Number)) }
  })
}

export const rejections = (records) => shares(records, 'pValues', (all) => all.map((p) => p < 0.05))

/** Where the truth is not known, it is what the procedure scores on average in cohorts of this size. */
export const coverages = (records, { alwaysMean = false } = {}) =>
  shares(records, 'intervals', (all) => {
    const usual = mean(all.map(([value]) => value))
    return all.map(([, low, high, known]) => {
      const truth = alwaysMean ? usual : (known ?? usual)
      return low <= truth && truth <= high
    })
  })
