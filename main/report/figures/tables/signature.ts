import type { Results, Signature } from '../../../contract/results'
import type { FeatureNamer } from '../feature-names'
import { signatureText } from '../results/formulas'
import { featureCell, type Table, type TableCell, tableIfAny } from './table'

function termRows({ explanation, features }: Signature, nameOf: FeatureNamer): TableCell[][] {
  const shares = new Map(features.map(({ name, share }) => [name, share]))
  const { weights = [], hazardRatios = [] } = explanation
  const ofClasses = weights.flatMap(({ class: name, intercept, terms }) => {
    const equation = weights.length > 1 ? name : null
    return [
      [equation, 'intercept', intercept, null, null, null],
      ...terms
        .filter(({ perUnit }) => perUnit !== 0)
        .sort((a, b) => Math.abs(b.perSd) - Math.abs(a.perSd))
        .map((term) => [
          equation,
          featureCell(term.name, nameOf),
          term.perUnit,
          term.perSd,
          null,
          shares.get(term.name) ?? null,
        ]),
    ]
  })
  const ofSurvival = hazardRatios.map(({ name, ratio, per }) => [
    null,
    featureCell(name, nameOf),
    Math.log(ratio) / per,
    null,
    ratio,
    shares.get(name) ?? null,
  ])
  return [...ofClasses, ...ofSurvival]
}

function readingOf({ explanation: { weights } }: Signature): string {
  if (!weights)
    return 'The log hazard ratio is the sum of each value times its coefficient. A hazard ratio is for one standard deviation of a feature, and for one unit of a covariate.'
  const sum = 'the intercept plus the sum of each value times its coefficient'
  return weights.length === 1
    ? `The log odds of "${weights[0].class}" are ${sum}.`
    : `A class's score is ${sum}, and the probabilities are the softmax of the scores.`
}

/** For a signature with no formula: one of principal components, or that of an older run. */
export function signatureTable(results: Results, nameOf: FeatureNamer): Table[] {
  const { signature } = results
  if (!signature || signature.formula) return []
  const rows = termRows(signature, nameOf)
  return tableIfAny({
    id: 'signature',
    title: `The sparse signature${results.arms.length > 1 ? ` on ${signature.arm}` : ''}`,
    caption: `${signatureText(results)} ${readingOf(signature)} The coefficients are shrunk, and have no intervals.`,
    section: 'features',
    columns: [
      ['Class', 'text'],
      ['Term', 'text'],
      ['Coefficient', 'coefficient'],
      ['Per standard deviation', 'number'],
      ['Hazard ratio', 'number'],
      ['Folds that selected it', 'share'],
    ],
    rows: rows.length > 0 ? rows : [[null, 'none', null, null, null, null]],
  })
}
