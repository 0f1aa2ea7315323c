import type { ReportFacts } from '../../contract/report'
import type { Results } from '../../contract/results'
import { factFigures } from './facts'
import { type FeatureNamer, featureNamerOf, withFeatureNames } from './feature-names'
import { type Exhibit, type Figure, sections } from './figure'
import { addedValue, sites } from './results/added-value'
import {
  candidateBars,
  rivalCurves,
  samplesByArm,
  sharedFeatures,
  sweeps,
} from './results/comparison'
import {
  featurePairs,
  fittedRatios,
  importance,
  ranking,
  stability,
  weights,
} from './results/features'
import {
  audit,
  headline,
  heldOutScores,
  permutationTest,
  probabilities,
  subgroups,
} from './results/performance'
import { contributionFigures } from './results/contributions'
import { nomograms } from './results/nomogram'
import { reliabilityFigures } from './results/reliability'
import { scoreRatioFigure } from './results/score-ratios'
import { hazardRatios, predictedSurvival, survivalHistogram } from './results/survival'
import { trees } from './results/tree'
import { factTables } from './tables/facts'
import { featureIdsTable, recording } from './tables/feature-ids'
import { tableMakers } from './tables/results'
import type { Table } from './tables/table'

/** Each maker returns no figures if the results lack its data. */
const figureMakers: readonly ((results: Results, nameOf: FeatureNamer) => Figure[])[] = [
  survivalHistogram,
  addedValue,
  headline,
  scoreRatioFigure,
  sites,
  heldOutScores,
  probabilities,
  predictedSurvival,
  hazardRatios,
  subgroups,
  permutationTest,
  audit,
  candidateBars,
  sweeps,
  rivalCurves,
  samplesByArm,
  nomograms,
  contributionFigures,
  reliabilityFigures,
  stability,
  sharedFeatures,
  importance,
  ranking,
  trees,
  weights,
  fittedRatios,
  featurePairs,
]

function bySection<Item extends Exhibit>(items: readonly Item[]): Item[] {
  return Object.keys(sections).flatMap((name) => items.filter(({ section }) => section === name))
}

export interface RunExhibits {
  readonly figures: Figure[]
  readonly tables: Table[]
  readonly nameOf: FeatureNamer
}

/** Nothing is drawn until it is rendered. `facts` adds the flow of patients and the pictures. */
export function runExhibits(results: Results, facts?: ReportFacts): RunExhibits {
  const nameOf = featureNamerOf(results, facts?.run?.recipe)
  const shownIds = new Set<string>()
  const shownName = recording(nameOf, shownIds)
  const inOrder = <Item extends Exhibit>(items: readonly Item[]): Item[] =>
    bySection(items).map((item) => ({
      ...item,
      caption: withFeatureNames(item.caption, shownName),
    }))
  const figures = inOrder([
    ...(facts ? factFigures(facts, shownName) : []),
    ...figureMakers.flatMap((make) => make(results, shownName)),
  ])
  const tables = inOrder([
    ...(facts ? factTables(facts) : []),
    ...tableMakers.flatMap((make) => make(results, nameOf)),
  ])
  // Warnings are printed beside the exhibits, so the features that they name also go in the id
  // table.
  for (const warning of results.warnings) withFeatureNames(warning, shownName)
  return { figures, tables: [...tables, ...featureIdsTable(shownIds, tables, nameOf)], nameOf }
}
