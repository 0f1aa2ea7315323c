import { placesOf } from '../../statistics/descriptive'
import { chiSquareTail } from '../../statistics/distributions'
import { anova, type TestResult } from '../../statistics/group-tests'
import { PartialLikelihood } from '../../survival/partial-likelihood'
import { exitsOf } from '../../survival/survival'
import {
  type ClassOutcome,
  type Outcome,
  type SurvivalOutcome,
  takeNumbers,
  takeOutcome,
} from '../dataset'
import type { Training } from '../training'
import { unitVector } from '../vectors'

type Cases<O extends Outcome> = Pick<Training<O>, 'columns' | 'outcome' | 'rowCount'>

/**
 * A patient's rows are not independent, so a patient's rows with the same outcome are averaged into
 * one case.
 */
function independentCases<O extends Outcome>(training: Training<O>): Cases<O> {
  const { patients, columns, rowCount } = training
  const outcome: Outcome = training.outcome
  const parts = outcome.kind === 'classes' ? [outcome.labels] : [outcome.days, outcome.events]
  const keys = patients.map((patient, row) => `${parts.map((part) => part[row]).join()} ${patient}`)
  const cases = [...placesOf(keys).values()]
  if (cases.length === rowCount) return training
  const meansOf = (values: Float64Array): Float64Array => {
    const means = new Float64Array(cases.length)
    cases.forEach((rows, n) => {
      // Taken about the first value, so that the mean of equal values is exactly that value.
      const first = values[rows[0]]
      for (const row of rows) means[n] += values[row] - first
      means[n] = first + means[n] / rows.length
    })
    return means
  }
  return {
    rowCount: cases.length,
    columns: columns.map((column) => ({ ...column, values: meansOf(column.values) })),
    outcome: takeOutcome(
      outcome,
      cases.map(([row]) => row),
    ) as O,
  }
}

/** Applies a test to each column's values, gathered by class. */
export function testByClass(
  training: Training<ClassOutcome>,
  test: (groups: readonly Float64Array[]) => TestResult,
): TestResult[] {
  const { columns, outcome } = independentCases(training)
  const members = Array.from(placesOf(outcome.labels).values(), (rows) => Int32Array.from(rows))
  const groups = members.map((rows) => new Float64Array(rows.length))
  return columns.map(({ values }) => {
    for (let k = 0; k < members.length; k++) takeNumbers(values, members[k], groups[k])
    return test(groups)
  })
}

/** The score test of a Cox model of each column alone, which needs no iteration. */
export function coxScoreTests(training: Training<SurvivalOutcome>): TestResult[] {
  const { columns, outcome, rowCount } = independentCases(training)
  const noEffect = new PartialLikelihood(
    { exits: exitsOf(outcome), ties: 'efron' },
    new Float64Array(rowCount),
  )
  return columns.map(({ values }) => {
    const unit = unitVector(values)
    const [score, information] = [noEffect.score(unit), noEffect.ownInformation(unit)]
    const statistic = information > 1e-12 ? score ** 2 / information : 0
    return { statistic, p: chiSquareTail(statistic, 1) }
  })
}

/** How strongly each column alone is associated with the outcome: ANOVA's F, or Cox's score χ². */
export function relevance(training: Training): number[] {
  const { outcome } = training
  const tests =
    outcome.kind === 'classes'
      ? testByClass({ ...training, outcome }, anova)
      : coxScoreTests({ ...training, outcome })
  return tests.map(({ statistic }) => Math.min(statistic, 1e300))
}
