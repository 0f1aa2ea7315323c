import type { Drift, ExternalValidation } from '../contract/model'
import type { Scores } from '../contract/results'
import type { Recipe } from '../contract/study'
import { rangeSds } from '../engine/model/distribution'
import { noInformation } from '../engine/validation/reference/baselines'
import { syntheticValidationNotice } from '../rules/models'
import { type Block, firstPageBlocks, type ReportDocument, reworded } from './document'
import { extent, unitAxis } from './figures/charts/axes'
import { curveChart } from './figures/charts/curves'
import { rowChart } from './figures/charts/rows'
import { type FeatureNamer, featureNamer, withFeatureNames } from './figures/feature-names'
import type { Canvas, Figure } from './figures/figure'
import { figure, lookOf, type Panel } from './figures/panel'
import {
  cohortTables,
  comparisonExhibits,
  outcomeOf,
  summaryText,
  unchangedModel,
} from './figures/external'
import { estimateRow } from './figures/results/performance'
import { scoreFigures } from './figures/results/scores'
import { summaryFigure } from './figures/summary'
import { featureIdsTable } from './figures/tables/feature-ids'
import { scoreTables, summaryCells, summaryColumns } from './figures/tables/scores'
import { featureCell, type Table, type TableCell, tableIfAny } from './figures/tables/table'
import { counted, estimateText, fixed, pClause } from './figures/text'

const maxDrawn = 20

const tables = (some: readonly Table[]): Block[] => some.map((table) => ({ table }))
const figures = (some: readonly Figure[]): Block[] => some.map((own) => ({ figure: own }))

function survivalCurves({
  survivalGroups,
  scores,
}: ExternalValidation): { caption: string; draw: (canvas: Canvas) => Panel } | undefined {
  if (!survivalGroups) return undefined
  const { groups, logRankP } = survivalGroups
  const grouping =
    scores.kind === 'survival' ? "High risk is a risk above the training patients' median. " : ''
  return {
    caption: `Kaplan–Meier estimates with 95% intervals. They are given only on round days, since each step of a whole curve would show one patient. ${grouping}Log-rank ${pClause(logRankP)}.`,
    draw: (canvas) =>
      curveChart(
        canvas,
        {
          x: { label: 'Time (days)', domain: extent(groups[0].points.map(({ day }) => day)) },
          y: unitAxis('Probability of no event'),
          width: 560,
          height: 230,
        },
        groups.map(({ name, patients, points }, n) => ({
          name: `${name}: n = ${patients}`,
          points: points
            .filter(({ atRisk }) => atRisk > 0)
            .map((point) => ({ ...point, x: point.day, y: point.value })),
          interval: 'whiskers',
          ...lookOf(canvas.theme, n),
        })),
      ),
  }
}

function survivalBlocks(validation: ExternalValidation): Block[] {
  const [curves, groups] = [survivalCurves(validation), validation.survivalGroups?.groups]
  if (!curves || !groups) return []
  const days = groups[0].points.map(({ day }) => day)
  const chart = figure(
    {
      id: 'survival',
      title: 'Survival by predicted group',
      caption: curves.caption,
      section: 'performance',
    },
    curves.draw,
  )
  const atRisk = tableIfAny({
    id: 'at-risk',
    title: 'Numbers at risk',
    caption: 'By day.',
    section: 'performance',
    columns: [
      ['Group', 'text'],
      ...days.map((day) => [String(Math.round(day)), 'number'] as const),
    ],
    rows: groups.map(({ name, points }) => [name, ...points.map((point) => point.atRisk)]),
  })
  return [{ figure: chart }, ...tables(atRisk)]
}

function performanceBlocks(validation: ExternalValidation): Block[] {
  const { scores, model, headline } = validation
  const { measures, description } = model.performance
  const home = ['accuracy', 'balanced accuracy', 'Brier score'].map(
    (wanted) => measures.find(({ name }) => name === wanted) ?? null,
  )
  const summary = tableIfAny({
    id: 'summary',
    title: 'The new patients and the training cohort',
    caption: `With 95% intervals. The training cohort was scored by ${description}.`,
    section: 'performance',
    columns: [
      ['Patients', 'text'],
      ...summaryColumns(headline.metric === 'auc' ? 'AUC' : 'C-index'),
    ],
    rows: [
      ['New patients', ...summaryCells(scores)],
      ['Training cohort', model.performance.headline, ...home, null],
    ],
  })
  return [
    ...tables([...summary, ...scoreTables(scores, unchangedModel)]),
    ...figures(scoreFigures({ name: 'model', scores }, [], unchangedModel)),
    ...survivalBlocks(validation),
  ]
}

function errorCells(scores: Scores): TableCell[] {
  return summaryCells(scores).slice(-2)
}

function recalibrationBlocks({ recalibrated, scores, cohort }: ExternalValidation): Block[] {
  if (!recalibrated)
    return [
      'The model could not be recalibrated: its predictions do not vary, a class is absent, or they separate the outcomes perfectly.',
    ]
  const { slope, intercepts } = recalibrated
  const shifts = cohort.classes
    .slice(1)
    .map(({ name }, n) => `${fixed(intercepts[n + 1])} for ${name}`)
  const method =
    scores.kind === 'classes'
      ? `The log odds against ${cohort.classes[0].name} were multiplied by ${fixed(slope)}, and then shifted by ${shifts.join(' and ')}.`
      : `The log hazard was multiplied by ${fixed(slope)}, and given this cohort's own baseline.`
  const source = 'Recalibrated on these same patients.'
  const calibration = scoreFigures(
    { name: 'recalibrated', scores: recalibrated.scores },
    [],
    source,
  )
    .filter(({ id }) => id === 'calibration')
    .map((own) => ({ ...own, id: 'recalibration', title: 'Calibration after recalibration' }))
  const errors = tableIfAny({
    id: 'recalibrated',
    title: 'Error before and after recalibration',
    caption: 'Lower is better.',
    section: 'performance',
    columns: [['Model', 'text'], ...summaryColumns('').slice(-2)],
    rows: [
      ['Unchanged', ...errorCells(scores)],
      ['Recalibrated here', ...errorCells(recalibrated.scores)],
    ],
  })
  return [
    `${method} That was fitted to the patients on whom it is scored, so these figures are optimistic and validate nothing. They show what a local adjustment would change.${slope < 0 ? ' The factor is negative, so it reverses the model.' : ''}`,
    ...tables(errors),
    ...figures(calibration),
  ]
}

function driftBlocks(drift: readonly Drift[], nameOf: FeatureNamer): Block[] {
  const rows = drift
    .flatMap(({ training: { name }, shift }) =>
      shift === null ? [] : { name: nameOf(name), value: shift, text: fixed(shift) },
    )
    .slice(0, maxDrawn)
  const label = 'Shift of the mean (training standard deviations)'
  const caption = `${rows.length < drift.length ? `The ${rows.length} inputs that moved most, of ${drift.length}. ` : ''}A different mix of patients moves them too, not only a different scanner.`
  const chart = figure(
    { id: 'drift', title: 'Drift of the inputs', caption, section: 'features' },
    (canvas) =>
      rowChart(
        canvas,
        {
          mark: 'bar',
          neutral: 0,
          x: { label, domain: extent([-1, 1, ...rows.map(({ value }) => value)]) },
        },
        rows,
      ),
  )
  const table = tableIfAny({
    id: 'drift',
    title: 'The inputs, in training and here',
    caption: `Means with standard deviations, or shares. Outside is more than ${rangeSds} training standard deviations from the training mean, or an unknown category. results.json lists every input.`,
    section: 'features',
    columns: [
      ['Input', 'text'],
      ['In training', 'text'],
      ['Here', 'text'],
      ['Shift', 'score'],
      ['Outside', 'share'],
      ['Missing', 'share'],
    ],
    rows: drift
      .slice(0, 2 * maxDrawn)
      .map(({ training, external, shift, outside }) => [
        featureCell(training.name, nameOf),
        summaryText(training),
        summaryText(external),
        shift,
        outside,
        external.missing,
      ]),
  })
  return [...figures(rows.length > 0 ? [chart] : []), ...tables(table)]
}

function firstPage(validation: ExternalValidation): Block[] {
  const { model, verdict, warnings, headline, baselines, scores } = validation
  return firstPageBlocks({
    question:
      `${model.question} How well does the model "${model.name}" do in new patients?`.trim(),
    verdict,
    explanation: `The model was trained on ${counted(model.patients, 'patient')}, and was applied here with no change to what it had learned.`,
    figure: summaryFigure({
      cohort: outcomeOf(validation),
      rows: [
        estimateRow('model', headline),
        ...baselines
          .filter(({ name }) => name !== noInformation)
          .map(({ name, value, low, high }) => estimateRow(name, { value, low, high })),
      ],
      rowsCaption: 'The new patients, with 95% intervals. The dashed line is chance.',
      procedures: [{ name: 'model', scores }],
      curves: survivalCurves(validation),
    }),
    cautions: warnings,
  })
}

/** `recipe` is the model's recipe, if the model measures scans. */
export function validationDocument(
  validation: ExternalValidation,
  recipe?: Recipe | null,
): ReportDocument {
  const { model, warnings, gyrusVersion, seed, drift } = validation
  const inputs = drift.map(({ training }) => training.name)
  const nameOf = featureNamer(inputs, recipe)
  const named = (blocks: readonly Block[]): Block[] =>
    blocks.map((block) => reworded(block, (text) => withFeatureNames(text, nameOf)))
  const comparison = comparisonExhibits(validation)
  const baselines = model.performance.baselines.map(
    (baseline) => `${baseline.name}, ${estimateText(baseline)}`,
  )
  return {
    title: `External validation of ${model.name}`,
    subtitle:
      'For research, not for diagnosis. This report holds only summaries: no id, and no value or prediction of any one patient.',
    synthetic: validation.synthetic,
    notices: [
      ...(validation.synthetic ? [syntheticValidationNotice] : []),
      ...(model.notice ? [model.notice] : []),
    ],
    firstPage: named(firstPage(validation)),
    parts: [
      { heading: 'Patients', blocks: tables(cohortTables(validation)) },
      {
        heading: 'Added value and subgroups',
        blocks: [...figures(comparison.figures), ...tables(comparison.tables)],
      },
      { heading: 'Performance', blocks: performanceBlocks(validation) },
      { heading: 'Feature drift', blocks: driftBlocks(drift, nameOf) },
      { heading: 'After recalibration', blocks: recalibrationBlocks(validation) },
      { heading: 'Limits', blocks: named(warnings.length > 0 ? [{ list: warnings }] : []) },
      {
        heading: 'Names of the features',
        blocks: tables(featureIdsTable(inputs.slice(0, 2 * maxDrawn), [], nameOf)),
      },
      {
        heading: 'Provenance',
        blocks: [
          {
            list: [
              `Model SHA-256: ${model.fingerprint}`,
              `Baselines in the training cohort: ${baselines.join('; ')}.`,
              `Validated by Gyrus ${gyrusVersion}. Intervals are from bootstrap samples of patients, with seed ${seed}.`,
            ],
          },
        ],
      },
    ],
  }
}
