import type { Scores } from '../../../contract/results'
import { type Scored, shownClasses } from '../results/scores'
import { capitalised } from '../text'
import { type Table, type TableCell, tableIfAny } from './table'

export function summaryColumns(metric: string): Table['columns'] {
  return [
    [capitalised(metric), 'estimate'],
    ['Accuracy', 'estimate'],
    ['Balanced accuracy', 'estimate'],
    ['Brier score', 'estimate'],
    ['Integrated Brier score', 'score'],
  ]
}

export function summaryCells(scores: Scores): TableCell[] {
  return scores.kind === 'classes'
    ? [scores.discrimination, scores.accuracy, scores.balancedAccuracy, scores.brier, null]
    : [scores.discrimination, null, null, null, scores.integratedBrier]
}

/** Scores by class or by horizon for one set of predictions. `source` describes the predictions. */
export function scoreTables(scores: Scores, source: string): Table[] {
  const section = 'performance'
  if (scores.kind === 'survival') {
    return tableIfAny({
      id: 'horizons',
      title: 'Scores at each horizon',
      caption: `For having an event by that day, with 95% intervals. ${source}`,
      section,
      columns: [
        ['Day', 'number'],
        ['AUC', 'estimate'],
        ['Brier score', 'estimate'],
        ['Calibration slope', 'score'],
        ['Calibration offset', 'score'],
      ],
      rows: scores.horizons.map(({ day, auc, brier, calibration }) => [
        day,
        auc,
        brier,
        calibration.slope,
        calibration.offset,
      ]),
    })
  }
  return tableIfAny({
    id: 'classes',
    title: 'Scores of each class',
    caption: `Each class against the rest, with 95% intervals. Precision is the positive predictive value. ${source}`,
    section,
    columns: [
      ['Class', 'text'],
      ['AUC', 'estimate'],
      ['Sensitivity', 'estimate'],
      ['Specificity', 'estimate'],
      ['Precision', 'estimate'],
      ['F score', 'estimate'],
    ],
    rows: scores.classes.map(({ name, auc, sensitivity, specificity, precision, f }) => [
      name,
      auc,
      sensitivity,
      specificity,
      precision,
      f,
    ]),
  })
}

export function classRows(procedures: readonly Scored[]): TableCell[][] {
  return procedures.flatMap(({ name, scores }) =>
    shownClasses(scores).map((own) => [
      name,
      own.name,
      ...[own.auc, own.accuracy, own.sensitivity, own.specificity, own.precision, own.f].map(
        (estimate) => estimate?.value ?? null,
      ),
    ]),
  )
}
