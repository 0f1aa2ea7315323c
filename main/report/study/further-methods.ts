import type { Results } from '../../contract/results'
import type { Block } from '../document'
import { counted, listed } from '../figures/text'

// Methods text for the additional results. A sentence is written only if the run has its result.

/** The patients that Riley's criteria ask for, under the most and the least favourable assumption. */
export function sampleSizeNeed({
  sampleSize,
}: Results): { least: number; most: number; text: string } | undefined {
  if (!sampleSize) return undefined
  const { parameters, scenarios } = sampleSize
  const needs = scenarios.map(({ patients }) => patients.all)
  const [least, most] = [Math.min(...needs), Math.max(...needs)]
  const range = `${least < most ? `${least.toLocaleString('en-GB')} to ` : ''}${counted(most, 'patient')}`
  const candidates = counted(parameters.features + parameters.covariates, 'candidate parameter')
  return {
    least,
    most,
    text: `Riley's criteria ask for ${range} to develop a regression on ${candidates}`,
  }
}

function sampleSizeText(results: Results): string | undefined {
  const need = sampleSizeNeed(results)
  return (
    need &&
    `The sample size was checked after the analysis. ${need.text}, and the study had ${results.cohort.patients}.`
  )
}

function ratiosText({ scoreRatios = [], cohort }: Results): string | false {
  const [ratio, regression] = cohort.kind === 'classes' ? ['odds', 'logistic'] : ['hazard', 'Cox']
  const isAdjusted = scoreRatios.some(({ ratios }) => ratios.some(({ adjusted }) => adjusted))
  return (
    scoreRatios.length > 0 &&
    `The feature score is the held-out prediction with any clinical variables held fixed. Its ${ratio} ratio for one standard deviation came from a ${regression} regression${isAdjusted ? ', alone and adjusted for the covariates' : ''}, with Wald's interval widened for cross-validation.`
  )
}

function groupsText({ groups = [], validations: [{ sites }], forecasts }: Results): string | false {
  const variables = [
    ...(sites && sites.each.length > 1 ? ['site'] : []),
    ...groups.map(({ variable }) => variable),
  ]
  return (
    forecasts !== undefined &&
    variables.length > 0 &&
    `The model's held-out predictions were also scored in the subgroups of ${listed(variables)}.`
  )
}

function explanationText({ signature, formula, contributions, importance }: Results): string {
  const hasNomogram = [signature?.formula, formula].some((own) => own && own.nomograms.length > 0)
  return [
    signature &&
      'A sparse signature was fitted and validated beside the model. It is a LASSO regression on the covariates and at most ten features, so it can be written as a formula.',
    hasNomogram && 'A nomogram shows the formula as points.',
    contributions &&
      "Each feature's contribution to each patient's score was computed from the final model.",
    importance.length > 0 && 'Permutation importance was measured on held-out patients.',
  ]
    .filter(Boolean)
    .join(' ')
}

function reliabilityText({ reliability = [] }: Results): string | false {
  return (
    reliability.length > 0 &&
    `The agreement of each feature between ${listed(reliability.map(({ source }) => source))} was measured by the intraclass correlation coefficient (ICC): ICC(2,1) for absolute agreement and ICC(3,1) for consistency, with intervals from the F distribution.`
  )
}

export function furtherMethods(results: Results): Block[] {
  const paragraphs = [
    [ratiosText(results), groupsText(results)].filter(Boolean).join(' '),
    explanationText(results),
    reliabilityText(results),
    sampleSizeText(results),
  ].flatMap((text) => text || [])
  return paragraphs.length > 0 ? [{ subheading: 'Further analyses' }, ...paragraphs] : []
}
