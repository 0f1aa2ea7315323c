import type { Column } from '../../learning/dataset'
import { placesOf } from '../../statistics/descriptive'
import { z95 } from '../../statistics/distributions'
import { concordanceError, concordanceIndex } from '../../survival/concordance'
import { fitCox } from '../../survival/cox'
import { linearPredictor } from '../../survival/partial-likelihood'
import { checkProportionalHazards } from '../../survival/proportional-hazards'
import { type Survival, takeSurvival } from '../../survival/survival'
import type { Plan } from '../plan'
import type { HazardRatios } from '../results'
import { firstSamples } from '../scoring/risk-groups'

type Term = Pick<Column, 'name' | 'values' | 'levels'>

const mostTerms = 50

/** A category becomes a term for each level but its commonest. */
function expand({ name, values, levels }: Term): Term[] {
  if (!levels) return [{ name, values }]
  const [reference, ...others] = [...placesOf(values)]
    .sort(([a, m], [b, n]) => n.length - m.length || a - b)
    .map(([code]) => code)
  return others.map((code) => ({
    name: `${name}: ${levels[code]} against ${levels[reference]}`,
    values: values.map((value) => Number(value === code)),
  }))
}

/** On the cases with no missing value. Nothing where the model has no finite estimate. */
function coxTable(
  name: string,
  columns: readonly Term[],
  all: Survival,
  cases: readonly number[],
): HazardRatios[] {
  const complete = cases.filter((i) => columns.every(({ values }) => Number.isFinite(values[i])))
  const survival = takeSurvival(all, complete)
  const terms = columns.flatMap((column) =>
    expand({ ...column, values: Float64Array.from(complete, (i) => column.values[i]) }),
  )
  if (terms.length === 0 || terms.length > mostTerms) return []
  const values = terms.map((term) => term.values)
  const fit = fitCox(values, survival)
  const { coefficients, standardErrors, pValues, converged } = fit
  if (!converged) return []
  const check = checkProportionalHazards(values, survival, coefficients)
  const rows = terms
    .map((term, j) => {
      const [value, low, high] = [0, -z95, z95].map((z) =>
        Math.exp(coefficients[j] + z * standardErrors[j]),
      )
      return {
        name: term.name,
        hazardRatio: { value, low, high },
        p: pValues[j],
        proportionalHazardsP: check.terms[j].p,
      }
    })
    .filter(({ hazardRatio }) => Number.isFinite(hazardRatio.high))
  if (rows.length === 0) return []
  const { likelihoodRatio, wald, score, df } = fit
  const risks = linearPredictor(values, coefficients, complete.length)
  return [
    {
      name,
      terms: rows,
      proportionalHazardsP: check.overall.p,
      tests: { likelihoodRatio, wald, score, df },
      concordance: {
        value: concordanceIndex(risks, survival),
        standardError: concordanceError(risks, survival),
      },
      patients: complete.length,
    },
  ]
}

export function hazardRatiosOf(plan: Plan): HazardRatios[] {
  const { outcome, rows } = plan.samples
  if (outcome.kind !== 'survival') return []
  const covariates = plan.data.dataset.columns
    .filter(({ role }) => role === 'covariate')
    .map((column) => ({
      ...column,
      values: Float64Array.from(rows, ([row]) => column.values[row]),
    }))
  return coxTable('clinical covariates', covariates, outcome, firstSamples(plan))
}
