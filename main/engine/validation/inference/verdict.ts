import { pClause } from '../../statistics/intervals'
import type { AddedValue, Cohort, ReferenceComparison, Validation } from '../results'
import type { Difference, Estimate, GroupScores, SiteScores } from '../scoring/scores'
import { leastUsefulGain } from './added-value'

const mostNamed = 6

export function formatEstimate({ value, low, high }: Estimate): string {
  const [a, b, c] = [value, low, high].map((number) => number.toFixed(3).replace('-0.000', '0.000'))
  return `${a} (95% interval ${b} to ${c})`
}

export function formatGain({ difference, p }: Difference): string {
  return `${formatEstimate(difference).slice(0, -1)}; ${pClause(p)})`
}

export function namesInWords(names: readonly string[]): string {
  const others = names.length > mostNamed ? [`${names.length - mostNamed + 1} other variables`] : []
  const shown = names.slice(0, mostNamed - others.length)
  return new Intl.ListFormat('en-GB').format([...shown, ...others])
}

/** The answer in one sentence. With no `variables`, the reference is chance. */
export function conclusionOf(
  addedValue: AddedValue,
  { variables, gain }: Pick<ReferenceComparison, 'variables' | 'gain'>,
): string {
  const known = variables.length > 0 && `what is known from ${namesInWords(variables)}`
  if (addedValue === 'negligible')
    return `The features add a negligible amount, under ${leastUsefulGain}, to ${known || 'chance'}.`
  if (addedValue === 'adds') {
    return known
      ? `The features add to ${known}.`
      : 'The features predict the outcome better than chance; there was no clinical variable or volume to compare them with.'
  }
  const { low } = gain.difference
  if (low > 0 && low < leastUsefulGain)
    return `It is unproven that the features add more than a negligible amount (${leastUsefulGain}) to ${known || 'chance'}.`
  return `There is no evidence that the features ${known ? `add to ${known}` : 'predict the outcome better than chance'}.`
}

function unrankedSite(site: GroupScores, classes: readonly string[], metric: string): string {
  const { name, patients, samples, classPatients, events, errors, highRisk } = site
  const present = classes.filter((_, label) => classPatients[label] > 0)
  const cause =
    present.length === 1
      ? `only the class "${present[0]}"`
      : events === 0
        ? 'no event'
        : 'too few patients'
  const all = `${samples} ${samples === patients ? 'patients' : 'samples'}`
  const scored =
    errors === null
      ? `${highRisk} of its ${all} were placed at high risk`
      : `${errors} of its ${all} were classified wrongly`
  return `Site ${name} has ${cause}, so it has no ${metric} of its own: ${scored}.`
}

/** The result within sites, and what can be said of each site that has no pair to rank. */
export function siteSentences(
  { within, each }: SiteScores,
  classes: readonly string[],
  metric: string,
): string[] {
  if (each.length < 2) return []
  const unranked = each
    .filter(({ discrimination }) => discrimination === null)
    .sort((a, b) => b.patients - a.patients)
  const more = unranked.length - mostNamed
  return [
    within
      ? `Among patients of the same site, the model's ${metric} is ${formatEstimate(within)}.`
      : 'No two patients of one site could be ranked, so the outcome cannot be told apart from the site.',
    ...unranked.slice(0, mostNamed).map((site) => unrankedSite(site, classes, metric)),
    ...(more > 0 ? [`The table of sites has ${more} more like them.`] : []),
  ]
}

interface Findings {
  readonly cohort: Cohort
  readonly validations: readonly Validation[]
  readonly reference: ReferenceComparison
  readonly addedValue: AddedValue
}

/** The verdict's paragraph: whether the features added anything, and the figures behind that. */
export function verdictOf(
  { cohort, validations, reference, addedValue }: Findings,
  usesImages: boolean,
): string {
  const metric = cohort.kind === 'classes' ? 'AUC' : 'C-index'
  const [{ overall, scheme }] = validations
  const score = formatEstimate(overall.scores.discrimination)
  const { variables, validation, alone, withFeatures, gain } = reference
  const { sites, description } = validations[validation]
  const ranked = sites?.each.filter(({ discrimination }) => discrimination !== null) ?? []
  const partial = scheme === 'leave-one-site-out' && ranked.length !== sites?.each.length
  const patients = ranked.reduce((count, site) => count + site.patients, 0)
  const hasFeatures = cohort.features > 0
  return [
    hasFeatures
      ? conclusionOf(addedValue, reference)
      : 'The model has no features, only clinical variables.',
    hasFeatures && !usesImages && 'The final model holds no image feature.',
    `The model's ${metric} is ${score}${partial ? `, from ${patients} of the ${cohort.patients} patients` : ''}.`,
    hasFeatures &&
      variables.length > 0 &&
      `${validation > 0 ? `In ${description}, the` : 'The'} reference model (${namesInWords(variables)}) scores ${alone.value.toFixed(3)} without the features and ${withFeatures.value.toFixed(3)} with them: a gain of ${formatGain(gain)}.`,
    ...(sites ? siteSentences(sites, cohort.classes, metric) : []),
  ]
    .filter(Boolean)
    .join(' ')
}
