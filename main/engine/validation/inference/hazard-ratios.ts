import { type Column, takeNumbers } from '../../learning/dataset'
import { range } from '../../learning/vectors'
import { sum } from '../../statistics/descriptive'
import { z95 } from '../../statistics/normal'
import { concordanceError, concordanceIndex } from '../../survival/concordance'
import { fewEvents, fitFiniteCox } from '../../survival/finite-cox'
import { linearPredictor } from '../../survival/partial-likelihood'
import { checkProportionalHazards } from '../../survival/proportional-hazards'
import { type Survival, takeSurvival } from '../../survival/survival'
import type { Plan } from '../plan'
import type { HazardRatios } from '../results'
import { firstSamples } from '../scoring/risk-groups'
import { completeTerms, mostTerms, type Term } from './regression-terms'

const tableName = 'clinical covariates'

const quoted = (items: readonly { name: string }[]): string =>
  items.map(({ name }) => `"${name}"`).join(', ')

function fitted(
  terms: readonly Term[],
  survival: Survival,
): Omit<HazardRatios, 'name' | 'patients'> {
  const values = terms.map((term) => term.values)
  const fit = fitFiniteCox(values, survival)
  const { coefficients, standardErrors, pValues, isShrunk, likelihoodRatio, wald, score, df } = fit
  // With few events, this test rejects twice as often as it should. Shrunken terms are therefore
  // not tested.
  const check = checkProportionalHazards(values, survival, coefficients, (j) => !isShrunk[j])
  const rows = terms.map(({ name, values, isLevel }, j) => {
    const [value, low, high] = [0, -z95, z95].map((z) =>
      Math.exp(coefficients[j] + z * standardErrors[j]),
    )
    return {
      name,
      hazardRatio: { value, low, high },
      p: pValues[j],
      proportionalHazardsP: isShrunk[j] ? null : check.terms[j].p,
      patients: isLevel ? sum(values) : values.length,
      events: values.filter((value, row) => (!isLevel || value === 1) && survival.events[row])
        .length,
      isShrunk: isShrunk[j],
    }
  })
  const shown = rows.filter(({ hazardRatio }) => Number.isFinite(hazardRatio.high))
  const [lost, shrunk] = [
    rows.filter((row) => !shown.includes(row)),
    shown.filter((row) => row.isShrunk),
  ]
  const risks = linearPredictor(values, coefficients, survival.days.length)
  const notes = []
  if (shrunk.length > 0)
    notes.push(
      `Where a level has fewer than ${fewEvents} events, or a plain estimate would be infinite, a weak prior shrinks the hazard ratio towards 1. That applies to ${shrunk.length} of the ${shown.length} terms.`,
    )
  if (lost.length > 0)
    notes.push(
      `There is no hazard ratio for ${quoted(lost)}: the other terms determine it, or its unit is too large.`,
    )
  if (shown.length === 0) return { terms: [], notes }
  return {
    terms: shown,
    notes,
    ...(check.overall.df > 0 && { proportionalHazardsP: check.overall.p }),
    tests: { likelihoodRatio, wald, score, df },
    concordance: {
      value: concordanceIndex(risks, survival),
      standardError: concordanceError(risks, survival),
    },
  }
}

/** `covariates` and `all` are by patient. A table with no terms says why in its notes. */
export function coxTable(covariates: readonly Column[], all: Survival): HazardRatios {
  const {
    cases: complete,
    terms,
    incomplete,
    constant,
  } = completeTerms(covariates, range(all.days.length))
  const survival = takeSurvival(all, complete)
  const table = { name: tableName, patients: complete.length, events: sum(survival.events) }

  const notes = []
  if (incomplete.length > 0)
    notes.push(
      `Of ${all.days.length} patients, ${all.days.length - complete.length} are left out for a missing value of ${quoted(incomplete)}.`,
    )
  if (table.events === 0)
    notes.push('No patient who is left had an event, so there are no hazard ratios.')
  else if (constant.length > 0)
    notes.push(
      `There is no hazard ratio for ${quoted(constant)}: every patient has the same value.`,
    )
  if (terms.length > mostTerms)
    notes.push(
      `The covariates make ${terms.length} terms, and the table can have ${mostTerms}. Merge levels, or use fewer covariates.`,
    )
  if (table.events === 0 || terms.length === 0 || terms.length > mostTerms)
    return { ...table, terms: [], notes }
  const own = fitted(terms, survival)
  return { ...table, ...own, notes: [...notes, ...(own.notes ?? [])] }
}

export function hazardRatiosOf(plan: Plan): HazardRatios[] {
  const { outcome, rows } = plan.samples
  const covariates = plan.data.dataset.columns.filter(({ role }) => role === 'covariate')
  if (outcome.kind !== 'survival' || covariates.length === 0) return []
  const cases = firstSamples(plan)
  const firstRows = cases.map((sample) => rows[sample][0])
  const byPatient = covariates.map((column) => ({
    ...column,
    values: takeNumbers(column.values, firstRows),
  }))
  return [coxTable(byPatient, takeSurvival(outcome, cases))]
}
