import type { Characteristic, ExternalValidation, InputSummary } from '../../contract/model'
import type { Cohort } from '../../contract/results'
import type { Row } from './charts/rows'
import type { Canvas, Figure } from './figure'
import { figure } from './panel'
import { groupRow, referenceText, siteRows } from './results/added-value'
import { estimateRow, scoreChart } from './results/performance'
import { ratioFigure, ratioTable } from './results/score-ratios'
import { metricName } from './results/wording'
import { groupCells } from './tables/added-value'
import { groupTables, namedWithin } from './tables/groups'
import { type Table, type TableCell, tableIfAny } from './tables/table'
import { capitalised, percent, significant } from './text'

// The exhibits of an external validation that its report and the window both show.

export const unchangedModel = 'The model is unchanged, and is scored on the new patients.'

const section = 'performance'
const smallGroups = 'A group of fewer than five patients is not shown.'

export function outcomeOf({
  scores,
  cohort,
}: ExternalValidation): Pick<Cohort, 'kind' | 'classes'> {
  return { kind: scores.kind, classes: cohort.classes.map(({ name }) => name) }
}

export function summaryText({ moments, levels }: InputSummary): string | null {
  if (moments) return `${significant(moments.mean)} ± ${significant(moments.sd)}`
  return levels?.map(({ name, share }) => `${name} ${percent(share)}`).join(', ') || null
}

function characteristicRow({ name, training, external }: Characteristic): TableCell[] {
  const cell = (own: InputSummary | null): string | null => {
    const text = own && summaryText(own)
    return own && text && own.missing > 0 ? `${text} (${percent(own.missing)} missing)` : text
  }
  return [name, cell(training), cell(external) ?? 'not known']
}

export function cohortTables({
  cohort,
  model,
  characteristics,
  acquisition,
}: ExternalValidation): Table[] {
  const { patients, samples, classes, events, leftOut } = cohort
  const counts = (name: string, then: number | null, now: number): TableCell[] => [
    name,
    then === null ? null : `${then} (${percent(then / model.patients)})`,
    `${now} (${percent(now / patients)})`,
  ]
  const cohorts = [
    ['In training', 'text'],
    ['Here', 'text'],
  ] as const
  return [
    ...tableIfAny({
      id: 'patients',
      title: 'The patients, in training and here',
      caption:
        'Number (%), mean ± standard deviation, or the shares of the values that five or more patients have.',
      section: 'cohort',
      columns: [['Characteristic', 'text'], ...cohorts],
      rows: [
        ['Patients', model.patients, patients],
        ...(samples > patients ? [['Samples', null, samples]] : []),
        ...classes.map((outcomeClass, n) =>
          counts(
            `With the class ${outcomeClass.name}`,
            model.classPatients.at(n) ?? null,
            outcomeClass.patients,
          ),
        ),
        ...(events === null ? [] : [counts('With an event', model.events, events)]),
        ...characteristics.map(characteristicRow),
        ...leftOut.map((own) => [`Left out: ${own.reason.toLowerCase()}`, null, own.samples]),
      ],
    }),
    ...tableIfAny({
      id: 'acquisition',
      title: 'Voxel sizes and scanners, in training and here',
      caption:
        'As the scans were acquired, before any resampling: mean ± standard deviation, or shares.',
      section: 'cohort',
      columns: [['Setting', 'text'], ...cohorts],
      rows: acquisition.map(characteristicRow),
    }),
  ]
}

function comparisonFigures(validation: ExternalValidation): Figure[] {
  const { headline, baselines, sites, subgroups } = validation
  const cohort = outcomeOf(validation)
  const chart = (
    id: string,
    title: string,
    caption: string,
    rowsOf: (canvas: Canvas) => Row[],
  ): Figure =>
    figure({ id, title, caption, section }, (canvas) =>
      scoreChart(canvas, { cohort }, rowsOf(canvas)),
    )
  const variables = [...new Set(subgroups.map(({ variable }) => variable))]
  return [
    chart(
      'discrimination',
      'The model against its baselines',
      'All were fitted to the training patients and are scored on the new ones, with 95% intervals. The dashed line is chance.',
      ({ theme }) => [
        estimateRow('model', headline),
        ...baselines.map(({ name, value, low, high }) => ({
          ...estimateRow(name, { value, low, high }),
          colour: theme.muted,
        })),
      ],
    ),
    ...(sites
      ? [
          chart(
            'sites',
            'The model within each site',
            `With 95% intervals. ${smallGroups}`,
            (canvas) => siteRows(canvas, sites),
          ),
        ]
      : []),
    ...(subgroups.length > 0
      ? [
          chart(
            'subgroups',
            'The model in each subgroup',
            `With 95% intervals. ${smallGroups}`,
            () =>
              variables.flatMap((name) => [
                { name },
                ...subgroups.filter(({ variable }) => variable === name).map(groupRow),
              ]),
          ),
        ]
      : []),
  ]
}

function comparisonTables(validation: ExternalValidation): Table[] {
  const { headline, baselines, reference, sites, subgroups, cohort } = validation
  const outcome = outcomeOf(validation)
  const informed = reference && reference.variables.length > 0
  const groups = groupCells(
    'Subgroup',
    subgroups.map((subgroup) => ({ ...subgroup, name: `${subgroup.variable} = ${subgroup.name}` })),
    outcome,
  )
  return [
    ...tableIfAny({
      id: 'baselines',
      title: 'The gain over each baseline',
      caption: `The model's score minus the baseline's, on the same ${cohort.patients} patients, with 95% intervals.${informed ? ` ${referenceText(reference)}` : ''}`,
      section,
      columns: [
        ['Predictor', 'text'],
        [capitalised(metricName(outcome)), 'estimate'],
        ['Gain', 'difference'],
        ['p', 'p'],
      ],
      rows: [
        ['model', headline, null, null],
        ...baselines.map((baseline) => [
          baseline.name,
          baseline,
          baseline.gain.difference,
          baseline.gain.p,
        ]),
        ...(informed && sites
          ? [
              [
                'reference, within sites',
                reference.alone,
                reference.gain.difference,
                reference.gain.p,
              ],
            ]
          : []),
      ],
    }),
    ...tableIfAny({
      id: 'sites',
      title: 'Each site',
      caption: `With 95% intervals. ${smallGroups}`,
      section,
      ...groupCells('Site', sites?.each ?? [], outcome),
    }),
    ...tableIfAny({
      id: 'subgroups',
      title: 'Each subgroup',
      caption: `With 95% intervals, not adjusted for the number of subgroups. The gain is the model's score minus the reference's. ${smallGroups}`,
      section,
      columns: [...groups.columns, ['Gain', 'difference']],
      rows: groups.rows.map((row, n) => [...row, subgroups[n].gain?.difference ?? null]),
    }),
  ]
}

export function comparisonExhibits(validation: ExternalValidation): {
  figures: Figure[]
  tables: Table[]
} {
  const { cohort, headline, forecasts, sites, subgroups, model, scoreRatios = [] } = validation
  const ratios = scoreRatios.map((own) => ({ ...own, name: 'the model' }))
  const groups = groupTables({
    outcome: outcomeOf(validation),
    all: { patients: cohort.patients, headline, forecasts },
    groups: [
      ...namedWithin('site', sites?.each ?? []),
      ...subgroups.flatMap((subgroup) => namedWithin(subgroup.variable, [subgroup])),
    ],
    threshold: model.threshold,
    source: unchangedModel,
  })
  return {
    figures: [...comparisonFigures(validation), ...ratioFigure(ratios, unchangedModel)],
    tables: [...comparisonTables(validation), ...groups, ...ratioTable(ratios)],
  }
}
