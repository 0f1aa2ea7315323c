import * as z from 'zod'
import { argMax, placesOf } from '../../statistics/descriptive'
import { normalTwoSided } from '../../statistics/normal'
import { baselineHazard } from '../../survival/cox'
import { logRank } from '../../survival/log-rank'
import { takeSurvival } from '../../survival/survival'
import type { SurvivalOutcome } from '../dataset'
import { learner } from '../entries'
import { hazardOn } from '../models/hazard'
import { leafFinder } from '../models/trees'
import { valuesOf } from '../training'
import { averageUpwards, Grower, maxDepthParam, minLeafParam } from '../trees/grower'
import { LogRankSplit } from '../trees/log-rank-split'
import { range } from '../vectors'

type Rows = readonly number[]

/** The p-value of the best cut between the 10th and 90th percentiles (Miller and Siegmund, 1982). */
function bestCutP(z: number): number {
  const density = Math.exp((-z * z) / 2) / Math.sqrt(2 * Math.PI)
  return density * ((z - 1 / z) * Math.log(81) + 4 / z)
}

function criticalChiSquare(pOf: (z: number) => number, alpha: number): number {
  let z = 40
  while (z > 1 && pOf(z - 0.001) < alpha) z -= 0.001
  return z * z
}

function compare(outcome: SurvivalOutcome, groups: readonly Rows[]): ReturnType<typeof logRank> {
  const labels = groups.flatMap((rows, group) => rows.map(() => group))
  return logRank(takeSurvival(outcome, groups.flat()), labels, groups.length)
}

/** From the lowest risk to the highest: the log ratio of observed to expected events. */
function byRisk(outcome: SurvivalOutcome, groups: readonly Rows[]): { rows: Rows; risk: number }[] {
  const { observed, expected } = compare(outcome, groups)
  return groups
    .map((rows, g) => ({ rows, risk: Math.log((observed[g] + 0.5) / (expected[g] + 0.5)) }))
    .sort((a, b) => a.risk - b.risk)
}

/**
 * Repeatedly merges the two most similar groups that are adjacent in risk, until all adjacent
 * groups differ.
 */
function amalgamate(outcome: SurvivalOutcome, leaves: readonly Rows[], alpha: number): Rows[] {
  const groups = byRisk(outcome, leaves).map(({ rows }) => rows)
  while (groups.length > 1) {
    const pValues = range(groups.length - 1).map((g) => compare(outcome, groups.slice(g, g + 2)).p)
    const g = argMax(pValues)
    if (pValues[g] <= alpha) break
    groups.splice(g, 2, [...groups[g], ...groups[g + 1]])
  }
  return groups
}

const level = z.number().min(1e-6).max(1)

export const partitioning = learner({
  id: 'partitioning',
  doc: 'Recursive partitioning analysis. One tree is split by the log-rank test. Leaves with similar survival are then joined into a few risk groups.',
  outcomes: ['survival'],
  params: z.strictObject({
    minLeaf: minLeafParam(15),
    maxDepth: maxDepthParam.max(8).default(4),
    splitAlpha: level
      .default(0.05)
      .describe('A node is split if its best cut has a smaller p-value.'),
    adjust: z
      .boolean()
      .default(true)
      .describe(
        'Corrects the p-value of a split for multiple testing. Without it, noise is split too.',
      ),
    mergeAlpha: level
      .default(0.05)
      .describe('Two neighbouring risk groups are joined if their log-rank p-value is above this.'),
  }),
  fit(training, params, { random }) {
    const { outcome, rowCount, weights } = training
    const columns = valuesOf(training)
    const minGain = params.adjust
      ? criticalChiSquare(bestCutP, params.splitAlpha / columns.length)
      : criticalChiSquare(normalTwoSided, params.splitAlpha)
    const criterion = new LogRankSplit(outcome)
    const grower = new Grower(training, criterion, { ...params, minGain })
    const tree = grower.grow(weights, random)

    const leaves = leafFinder(columns, rowCount)(tree)
    const groups = amalgamate(outcome, [...placesOf(leaves).values()], params.mergeAlpha)
    const group = tree.feature.map(() => 0)
    const hazard = tree.hazard ?? []
    byRisk(outcome, groups).forEach(({ rows, risk }, rank) => {
      const ownWeights = rows.map((row) => weights[row])
      const curve = baselineHazard(
        new Float64Array(rows.length),
        takeSurvival(outcome, rows),
        ownWeights,
      )
      for (const leaf of new Set(rows.map((row) => leaves[row]))) {
        group[leaf] = rank + 1
        hazard[leaf] = hazardOn(criterion.grid, curve)
        tree.value[leaf] = risk
      }
    })
    averageUpwards(tree)
    const trees = [{ ...tree, hazard, group }]
    return {
      kind: 'trees',
      link: 'risk',
      base: [0],
      rate: 1,
      trees,
      gains: grower.gains,
      grid: criterion.grid,
    }
  },
})
