import type { Comparison, Results } from '../../../contract/results'
import { sum } from '../../../engine/statistics/descriptive'
import type { FeatureNamer } from '../feature-names'
import { contributionTable } from '../results/contributions'
import { reliabilityTables } from '../results/reliability'
import { scoreRatioTable } from '../results/score-ratios'
import { coxTablesText } from '../results/survival'
import { leafText, namedTrees, type Tree } from '../results/tree'
import { candidateName, leadingFits, metricName } from '../results/wording'
import { capitalised, fixed, significant } from '../text'
import { addedValueTable, siteTables } from './added-value'
import { formulaTables } from './formula'
import { heldOutGroupTables } from './groups'
import { sampleSizeTable } from './sample-size'
import { classRows, scoreTables, summaryCells, summaryColumns } from './scores'
import { signatureTable } from './signature'
import { featureCell, type Table, type TableCell, tableIfAny } from './table'

function performance({ validations, cohort }: Results): Table[] {
  const several = validations.length > 1
  const { overall, description } = validations[0]
  return [
    ...tableIfAny({
      id: 'performance',
      title: 'The model and its baselines',
      caption: `Held-out patients (${validations.map((validation) => validation.description).join('; ')}), with 95% intervals. The gain is the model's ${metricName(cohort)} minus the baseline's. Beating each baseline alone does not show added value.`,
      section: 'performance',
      columns: [
        ['Scheme', 'text'],
        ['Predictor', 'text'],
        ...summaryColumns(metricName(cohort)),
        ['Gain', 'difference'],
      ],
      rows: validations.flatMap(({ scheme, overall: own, baselines }) => [
        [several ? scheme : null, 'model', ...summaryCells(own.scores), null],
        ...baselines.map(({ name, scores, gain }) => [
          several ? scheme : null,
          name,
          ...summaryCells(scores),
          gain.difference,
        ]),
      ]),
    }),
    ...scoreTables(overall.scores, `Held-out predictions (${description}).`),
  ]
}

const comparisonRow = ({ first, second, difference, p, mcNemar }: Comparison): TableCell[] => [
  first,
  second,
  difference,
  p ?? null,
  mcNemar?.difference ?? null,
  mcNemar?.p ?? null,
]

function comparisons({ validations, cohort }: Results): Table[] {
  const metric = metricName(cohort)
  const section = 'comparison'
  return validations.flatMap(({ candidates, arms, comparisons: pairs, description }, n) => {
    const rivals = candidates.length > 1 ? candidates : []
    const choosing = rivals.some(({ chosen }) => chosen < 1)
    const wholeArms = arms.length > 1 && arms.length < candidates.length ? arms : []
    const rows = [...wholeArms.map((arm) => ({ ...arm, chosen: null })), ...rivals].map(
      ({ name, scores, spread, chosen }) => [
        name,
        scores.discrimination,
        spread && `${fixed(spread.mean)} ± ${fixed(spread.sd)}`,
        scores.kind === 'classes' ? scores.accuracy : null,
        choosing ? chosen : null,
      ],
    )
    // The first arms are usually the study's question, so their comparisons come first.
    const armOf = new Map([
      ...arms.map(({ name }) => [name, name] as const),
      ...candidates.map(({ name, arm }) => [name, arm] as const),
    ])
    const placeOf = ({ first, second }: Comparison): number => {
      const [a, b] = [first, second].map((own) =>
        arms.findIndex(({ name }) => name === armOf.get(own)),
      )
      return Math.max(1, a, b) + (a === b ? 0.5 : 0)
    }
    const printedRows = n > 0 ? 18 : undefined
    return [
      ...tableIfAny({
        id: `candidates-${n + 1}`,
        title: `Every candidate: ${description}`,
        caption: `Held-out patients, with 95% intervals.${wholeArms.length > 0 ? ' An arm named alone is its choice or vote among the models.' : ''}`,
        section,
        columns: [
          ['Candidate', 'text'],
          [capitalised(metric), 'estimate'],
          ['Mean ± SD of repeats', 'text'],
          ['Accuracy', 'estimate'],
          ['Folds that chose it', 'share'],
        ],
        rows,
      }),
      ...tableIfAny({
        id: `candidate-classes-${n + 1}`,
        printedRows,
        title: `Every candidate, by class: ${description}`,
        caption: 'Each class against the rest. The intervals are in results.json.',
        section,
        columns: [
          ['Candidate', 'text'],
          ['Class', 'text'],
          ...['AUC', 'Accuracy', 'Sensitivity', 'Specificity', 'Precision', 'F score'].map(
            (name) => [name, 'score'] as const,
          ),
        ],
        rows: classRows(rivals),
      }),
      ...tableIfAny({
        id: `tests-${n + 1}`,
        printedRows,
        title: `Paired comparisons: ${description}`,
        caption:
          'First minus second on the same folds, with its 95% interval. Each p-value is that of the difference to its left, and is under 0.05 exactly when the interval excludes 0. None is adjusted for the number of comparisons.',
        section,
        columns: [
          ['First', 'text'],
          ['Second', 'text'],
          [`Difference in ${metric}`, 'difference'],
          ['p', 'p'],
          ['Difference in accuracy', 'difference'],
          ['McNemar p', 'p'],
        ],
        rows: pairs.toSorted((a, b) => placeOf(a) - placeOf(b)).map(comparisonRow),
      }),
    ]
  })
}

function audit({ audit: own, cohort }: Results): Table[] {
  const metric = metricName(cohort)
  return tableIfAny({
    id: 'optimism-audit',
    title: 'Optimism audit of each candidate',
    caption: own?.description ?? '',
    section: 'performance',
    columns: [
      ['Arm', 'text'],
      ['Model', 'text'],
      [`Honest ${metric}`, 'score'],
      [`Biased ${metric}`, 'score'],
      ['Honest accuracy', 'score'],
      ['Biased accuracy', 'score'],
    ],
    rows: (own?.candidates ?? []).map((row) => [
      row.arm,
      row.model,
      row.honest,
      row.biased,
      row.honestAccuracy,
      row.biasedAccuracy,
    ]),
  })
}

function hazardRatios(results: Results, nameOf: FeatureNamer): Table[] {
  const models = results.hazardRatios
  return tableIfAny({
    id: 'hazard-ratios',
    title: 'Cox models',
    caption: `${coxTablesText(results)} The intervals are 95%. A small proportional-hazards p means that the ratio changes with time.`,
    section: 'performance',
    columns: [
      ['Model', 'text'],
      ['Term', 'text'],
      ['Patients', 'number'],
      ['Events', 'number'],
      ['Hazard ratio', 'estimate'],
      ['p', 'p'],
      ['Proportional-hazards p', 'p'],
      ['Shrunk', 'text'],
    ],
    rows: models.flatMap(({ name, terms }) =>
      terms.map((term) => [
        models.length > 1 ? name : null,
        featureCell(term.name, nameOf),
        term.patients ?? null,
        term.events ?? null,
        term.hazardRatio,
        term.p,
        term.proportionalHazardsP,
        term.isShrunk ? 'yes' : null,
      ]),
    ),
  })
}

function finalFeatures(results: Results, nameOf: FeatureNamer): Table[] {
  const fits = leadingFits(results).filter(({ inFinalModel }) => inFinalModel)
  const rows = fits.flatMap((fit) => {
    const own = results.validations[0].candidates.find(
      ({ arm, model }) => arm === fit.arm && model === fit.model,
    )
    const shares = new Map(own?.stability.features.map(({ name, share }) => [name, share]))
    // If the listed shares add up to the mean number selected, no fold selected any other feature.
    const unlisted = own && own.stability.meanSelected - sum([...shares.values()]) < 1e-9 ? 0 : null
    const strengths = new Map(
      fit.explanation.importances?.map(({ name, importance }) => [name, importance]),
    )
    const offered = results.arms.find(({ name }) => name === fit.arm)?.features
    const selects = own?.stability.meanSelected !== offered
    return fit.selected
      .toSorted((a, b) => (strengths.get(b) ?? 0) - (strengths.get(a) ?? 0))
      .map((name) => [
        fits.length > 1 ? candidateName(results, fit) : null,
        featureCell(name, nameOf),
        strengths.get(name) ?? null,
        selects ? (shares.get(name) ?? unlisted) : null,
      ])
  })
  return tableIfAny({
    id: 'selected-features',
    printedRows: 15,
    title: `Features of the final model${fits.length === 1 ? `: ${candidateName(results, fits[0])}` : ''}`,
    caption: `The model was fitted to all patients. Importance is the learner's own measure.${rows.some((row) => row[3] !== null) ? ' Folds are counted for the 100 features selected most often.' : ''}`,
    section: 'features',
    columns: [
      ['Member', 'text'],
      ['Feature', 'text'],
      ['Share of importance', 'share'],
      ['Folds that selected it', 'share'],
    ],
    rows,
  })
}

function leafRows(tree: Tree, classes: readonly string[]): TableCell[][] {
  const conditions: string[][] = [[]]
  return tree.flatMap((node, n) => {
    if (!node.split)
      return [[conditions[n].join(' and ') || 'always', leafText(node, classes), node.size]]
    const { name, threshold, left, right } = node.split
    conditions[left] = [...conditions[n], `${name} ≤ ${significant(threshold)}`]
    conditions[right] = [...conditions[n], `${name} > ${significant(threshold)}`]
    return []
  })
}

function rules(results: Results, nameOf: FeatureNamer): Table[] {
  return namedTrees(results, nameOf).flatMap(({ fit, tree }, n) =>
    tableIfAny({
      id: `tree-rules-${n + 1}`,
      title: `Rules of the tree: ${candidateName(results, fit)}`,
      caption: 'Thresholds are rounded to three figures; results.json has them in full.',
      section: 'features',
      columns: [
        ['If', 'text'],
        ['Then', 'text'],
        ['Training rows', 'number'],
      ],
      rows: leafRows(tree, results.cohort.classes),
    }),
  )
}

export const tableMakers: readonly ((results: Results, nameOf: FeatureNamer) => Table[])[] = [
  sampleSizeTable,
  addedValueTable,
  performance,
  heldOutGroupTables,
  siteTables,
  scoreRatioTable,
  hazardRatios,
  audit,
  comparisons,
  formulaTables,
  signatureTable,
  finalFeatures,
  contributionTable,
  reliabilityTables,
  rules,
]
