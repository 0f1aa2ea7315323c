import * as z from 'zod'
import * as tests from '../../statistics/group-tests'
import type { TestResult } from '../../statistics/group-tests'
import { type Selection, selector } from '../entries'
import { range } from '../vectors'
import { coxScoreTests, testByClass } from './association'

const significance = z.strictObject({
  alpha: z
    .number()
    .positive()
    .max(1)
    .default(0.05)
    .describe('Keeps the features whose corrected p-value is below this. 1 keeps all.'),
  correction: z
    .enum(['fdr', 'bonferroni', 'none'])
    .default('fdr')
    .describe('The correction for multiple testing. "fdr" is the Benjamini-Hochberg method.'),
  atMost: z
    .int()
    .min(1)
    .optional()
    .describe('The maximum number of features. The most significant are kept.'),
  atLeast: z
    .int()
    .min(0)
    .default(0)
    .describe(
      'The minimum number of features. The most significant are kept even if they fail the test.',
    ),
})

function keepSignificant(
  results: readonly TestResult[],
  { alpha, correction, atMost = Infinity, atLeast }: z.infer<typeof significance>,
): Selection {
  const pValues = new Float64Array(results.map(({ p }) => p))
  const factor = correction === 'bonferroni' ? pValues.length : 1
  const scores =
    correction === 'fdr'
      ? tests.falseDiscoveryRates(pValues)
      : pValues.map((p) => Math.min(factor * p, 1))
  const passing = range(scores.length).filter((j) => scores[j] < alpha || alpha === 1)
  // Very small p-values all round to 0, so those are ranked by their statistics.
  const strength = (j: number): number => Math.abs(results[j].statistic)
  const ranked = (passing.length < atLeast ? range(scores.length) : passing).sort(
    (a, b) => pValues[a] - pValues[b] || (pValues[a] === 0 && strength(b) - strength(a)) || a - b,
  )
  return { kept: ranked.slice(0, Math.min(Math.max(passing.length, atLeast), atMost)), scores }
}

/** Extends a two-sample test to more classes by its best pair, corrected for the number of pairs. */
function bestPair(
  test: (a: Float64Array, b: Float64Array) => TestResult,
): (groups: readonly Float64Array[]) => TestResult {
  return (groups) => {
    if (groups.length === 2) return test(groups[0], groups[1])
    const results = groups.flatMap((a, k) => groups.slice(k + 1).map((b) => test(a, b)))
    const { statistic, p } = results.reduce((best, result) => (result.p < best.p ? result : best))
    return { statistic, p: Math.min(p * results.length, 1) }
  }
}

const pairsAndScores =
  "With more than two classes, the best pair's p-value is multiplied by the number of pairs. Scores are corrected p-values."

export const tTest = selector({
  id: 't-test',
  doc: `Keeps the features whose means differ between classes. ${pairsAndScores}`,
  outcomes: ['classes'],
  params: significance.extend({
    variances: z
      .enum(['unequal', 'pooled'])
      .default('unequal')
      .describe("Welch's test, or Student's."),
  }),
  select(candidates, params) {
    const test = bestPair((a, b) => tests.tTest(a, b, params.variances))
    return keepSignificant(testByClass(candidates, test), params)
  },
})

export const mannWhitney = selector({
  id: 'mann-whitney',
  doc: `Keeps the features whose ranks differ between classes. It is robust to outliers. ${pairsAndScores}`,
  outcomes: ['classes'],
  params: significance,
  select: (candidates, params) =>
    keepSignificant(testByClass(candidates, bestPair(tests.mannWhitney)), params),
})

export const anova = selector({
  id: 'anova',
  doc: 'Keeps the features whose means differ among any number of classes, by one-way analysis of variance. Scores are corrected p-values.',
  outcomes: ['classes'],
  params: significance,
  select: (candidates, params) => keepSignificant(testByClass(candidates, tests.anova), params),
})

export const univariateCox = selector({
  id: 'univariate-cox',
  doc: 'Keeps the features that are associated with survival in a univariate Cox model, by the score test. Scores are corrected p-values.',
  outcomes: ['survival'],
  params: significance,
  select: (candidates, params) => keepSignificant(coxScoreTests(candidates), params),
})
