import { knownRows, type Outcome, takeNumbers, takeOutcome } from '../../learning/dataset'
import { someOf } from '../../message'
import { auc } from '../../statistics/auc'
import { mean } from '../../statistics/descriptive'
import { concordantShares } from '../../statistics/pairs'
import { survivalPairsOf } from '../../survival/concordance'
import { membersOf, scoredClasses } from '../scoring/discrimination'
import { namesInWords } from '../inference/verdict'
import type { Analysis } from '../plan'
import type { Cohort, HazardRatios, Validation } from '../results'

const smallCohort = 50
const smallClass = 10
const fewEvents = 20
const nearPerfect = { classes: 0.99, survival: 0.95 }

/**
 * The AUC or C-index of one column with no missing values, in its better direction: from 0.5 to 1.
 */
function singleColumnScorer(outcome: Outcome): (values: Float64Array) => number {
  const eitherWay = (score: number): number => Math.max(score, 1 - score)
  if (outcome.kind === 'survival') {
    const pairsOf = survivalPairsOf(outcome)
    return (values) => eitherWay(concordantShares([pairsOf(values)])[0])
  }
  const members = scoredClasses(outcome).map((label) => membersOf(outcome, label))
  return (values) => {
    const scores = members.map((positive) => eitherWay(auc(values, positive)))
    // One column cannot separate a middle class from all the others, so average the two best
    // classes.
    return mean(scores.sort((a, b) => b - a).slice(0, 2))
  }
}

function smallClassWarnings({ classes, classPatients }: Cohort): string[] {
  const small = classPatients.flatMap((count, label) =>
    count < smallClass ? [{ count, label }] : [],
  )
  const notes = small.map(
    ({ count, label }) =>
      `The class "${classes[label]}" has ${count} patients, so one of them moves its sensitivity by ${Math.round(100 / count)} points.`,
  )
  if (notes.length < 3) return notes
  const counts = small.map(({ count, label }) => `"${classes[label]}" (${count})`)
  return [
    `These classes have fewer than ${smallClass} patients, so one patient moves their sensitivity by over ${100 / smallClass} points: ${someOf(counts)}.`,
  ]
}

/** The warnings that depend only on the data, and not on any fit. */
export function dataWarnings(
  { whole, subgroups, survivalCut }: Analysis,
  cohort: Cohort,
): string[] {
  const { columns, outcome } = whole.data.dataset
  const warnings: string[] = []
  if (cohort.patients < smallCohort) {
    warnings.push(
      `With ${cohort.patients} patients, every figure is uncertain: read its interval, and treat the result as exploratory.`,
    )
  }
  warnings.push(...smallClassWarnings(cohort))
  if (cohort.kind === 'survival' && cohort.events !== null && cohort.events < fewEvents) {
    warnings.push(
      `Only ${cohort.events} patients had an event, which is too few to support more than one or two predictors.`,
    )
  }
  const scoreOf = singleColumnScorer(outcome)
  const suspects = columns.filter(({ values }) => {
    const rows = knownRows(values)
    if (rows.length < values.length / 2) return false
    const scorer =
      rows.length < values.length ? singleColumnScorer(takeOutcome(outcome, rows)) : scoreOf
    return scorer(takeNumbers(values, rows)) >= nearPerfect[outcome.kind]
  })
  if (suspects.length > 0) {
    const more = suspects.length > 5 ? ` and ${suspects.length - 5} more` : ''
    const names = suspects
      .slice(0, 5)
      .map(({ name }) => `"${name}"`)
      .join(', ')
    // This one can overturn the result, so it comes first.
    warnings.unshift(
      `Near-perfect as a single predictor: ${names}${more}. Check that it is not derived from the outcome or measured after it; in a small cohort it may also be chance.`,
    )
  }
  if (survivalCut?.method === 'mixture') warnings.push(survivalCut.description)
  if (
    whole.settings.validation.some(({ rebalance }) => rebalance === false) &&
    cohort.kind === 'classes'
  ) {
    warnings.push('Leave-one-out without rebalancing understates the AUC of a weak model.')
  }
  for (const { variable, level, shortfall } of subgroups) {
    if (shortfall)
      warnings.push(
        `The subgroup ${variable} = ${level} is not validated on its own: ${shortfall}.`,
      )
  }
  return warnings
}

export function hazardWarnings(tables: readonly HazardRatios[]): string[] {
  return tables.flatMap(({ name, terms, notes = [], proportionalHazardsP = 1 }) => {
    if (terms.length === 0) return `There is no Cox table of the ${name}. ${notes.join(' ')}`
    return proportionalHazardsP < 0.05
      ? `The effect of the ${name} changes with time (proportional-hazards p = ${proportionalHazardsP.toPrecision(2)}), so a hazard ratio is only its average.`
      : []
  })
}

export function siteWarnings({ sites }: Validation): string[] {
  const pure = (sites?.each ?? []).filter(
    ({ classPatients }) => classPatients.filter(Boolean).length === 1,
  )
  const names = namesInWords(pure.map(({ name }) => name))
  return pure.length > 0
    ? [
        `All patients of ${pure.length > 1 ? 'each of the sites' : 'site'} ${names} are of one class, so a model can get them right by recognising the site.`,
      ]
    : []
}
