import { placesOf } from '../../statistics/descriptive'
import { chiSquareTail } from '../../statistics/distributions'
import { anova, type TestResult } from '../../statistics/group-tests'
import { eachContribution } from '../../survival/partial-likelihood'
import { exitsOf } from '../../survival/survival'
import type { ClassOutcome, SurvivalOutcome } from '../dataset'
import type { Training } from '../training'
import { unitVector } from '../vectors'

/** Applies a test to each column's values, gathered by class. */
export function testByClass(
  { columns, outcome }: Training<ClassOutcome>,
  test: (groups: readonly Float64Array[]) => TestResult,
): TestResult[] {
  const members = [...placesOf(outcome.labels).values()]
  const groups = members.map((rows) => new Float64Array(rows.length))
  return columns.map(({ values }) => {
    members.forEach((rows, k) => {
      for (let i = 0; i < rows.length; i++) groups[k][i] = values[rows[i]]
    })
    return test(groups)
  })
}

/** The score test of a Cox model of each column alone, which needs no iteration. */
export function coxScoreTests({
  columns,
  outcome,
  rowCount,
}: Training<SurvivalOutcome>): TestResult[] {
  const exits = exitsOf(outcome)
  const noEffect = new Float64Array(rowCount)
  return columns.map(({ values }) => {
    let [score, information] = [0, 0]
    eachContribution({ columns: [unitVector(values)], exits, ties: 'efron' }, noEffect, (day) => {
      score += day.score[0]
      information += day.information[0]
    })
    const statistic = information > 1e-12 ? score ** 2 / information : 0
    return { statistic, p: chiSquareTail(statistic, 1) }
  })
}

/** How strongly each column alone goes with the outcome: ANOVA's F, or Cox's score χ². */
export function relevance(training: Training): number[] {
  const { outcome } = training
  const tests =
    outcome.kind === 'classes'
      ? testByClass({ ...training, outcome }, anova)
      : coxScoreTests({ ...training, outcome })
  return tests.map(({ statistic }) => Math.min(statistic, 1e300))
}
