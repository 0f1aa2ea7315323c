import type { ReportFacts } from '../../contract/report'
import type { Results } from '../../contract/results'
import { factFigures } from './facts'
import { type FeatureNamer, featureNamerOf } from './feature-names'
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
import { hazardRatios, predictedSurvival, survivalHistogram } from './results/survival'
import { trees } from './results/tree'
import { factTables } from './tables/facts'
import { tableMakers } from './tables/results'
import type { Table } from './tables/table'

/** Each gives nothing unless the results hold what it needs. */
const figureMakers: readonly ((results: Results, nameOf: FeatureNamer) => Figure[])[] = [
  survivalHistogram,
  addedValue,
  headline,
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

/** Nothing is drawn until it is rendered. `facts` adds the flow of patients and the pictures. */
export function figuresOf(results: Results, facts?: ReportFacts): Figure[] {
  const nameOf = featureNamerOf(results, facts?.run?.recipe)
  return bySection([
    ...(facts ? factFigures(facts) : []),
    ...figureMakers.flatMap((make) => make(results, nameOf)),
  ])
}

export function tablesOf(results: Results, facts?: ReportFacts): Table[] {
  const nameOf = featureNamerOf(results, facts?.run?.recipe)
  return bySection([
    ...(facts ? factTables(facts) : []),
    ...tableMakers.flatMap((make) => make(results, nameOf)),
  ])
}
