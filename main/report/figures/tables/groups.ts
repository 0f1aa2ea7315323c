import type {
  Cohort,
  Estimate,
  ForecastScores,
  GroupScores,
  Results,
} from '../../../contract/results'
import { metricName } from '../results/wording'
import { capitalised, significant } from '../text'
import { type Table, type TableCell, tableIfAny } from './table'

const section = 'performance'

export type Group = Pick<GroupScores, 'name' | 'patients' | 'discrimination' | 'forecasts'>

interface Grouped {
  readonly outcome: Pick<Cohort, 'kind' | 'classes'>
  readonly all: {
    readonly patients: number
    readonly headline: Estimate
    readonly forecasts?: readonly ForecastScores[]
  }
  readonly groups: readonly Group[]
  readonly threshold?: {
    readonly value: number
    readonly rule: string
    readonly folds?: readonly number[]
  } | null
  /** A sentence that describes the predictions. */
  readonly source: string
}

export const namedWithin = (variable: string, groups: readonly GroupScores[]): Group[] =>
  groups.map((group) => ({ ...group, name: `${variable}: ${group.name}` }))

function decisionText({ outcome, threshold }: Grouped, day: number | null): string {
  if (outcome.kind === 'survival')
    return `A patient is called positive at a risk above the median of the training patients, and the outcome is an event by day ${day}. Patients censored sooner are in neither count, and the shares are weighted for them.`
  if (!threshold)
    return 'The most probable class is predicted, and each class is scored against the rest.'
  const { value, rule, folds = [] } = threshold
  const [low, high] =
    folds.length > 0 ? [Math.min(...folds), Math.max(...folds)].map(significant) : []
  const ofFolds = low
    ? ` Each fold used its own, which was ${low === high ? low : `from ${low} to ${high}`}.`
    : ''
  return `The model predicts "${outcome.classes[1]}" above a probability of ${significant(value)}. The threshold is ${rule}.${ofFolds}`
}

/** The decisions and the calibration in all patients, and then in each site and subgroup. */
export function groupTables(grouped: Grouped): Table[] {
  const { outcome, all, source } = grouped
  if (!all.forecasts?.length) return []
  const { day } = all.forecasts[0]
  const groups = [{ ...all, name: 'All patients', discrimination: all.headline }, ...grouped.groups]
  const rowsOf = (
    cells: (own: ForecastScores | undefined, group: Group, n: number) => TableCell[],
  ): TableCell[][] =>
    groups.flatMap((group) =>
      (group.forecasts?.length ? group.forecasts : [undefined]).map((own, n) => [
        `${group.name}${own?.isTooSmall ? ' *' : ''}`,
        outcome.classes.length > 2 ? (own?.class ?? null) : null,
        ...cells(own, group, n),
      ]),
    )
  const notes = [
    source,
    `The intervals are 95%${groups.length > 1 ? ', and are not adjusted for the number of groups' : ''}.`,
    groups.some(({ forecasts }) => forecasts?.some(({ isTooSmall }) => isTooSmall)) &&
      '* Too few to judge: under ten patients have the outcome, or under ten do not.',
    groups.some(({ forecasts }) => !forecasts?.length) &&
      `A group with no figures was not followed to day ${day}.`,
  ]
    .filter(Boolean)
    .join(' ')
  const heading = [
    ['Group', 'text'],
    ['Class', 'text'],
  ] as const
  const countsTwice = all.forecasts?.some(({ cases, controls }) => cases + controls > all.patients)
  const within = groups.length > 1 ? ', in all patients and in each group' : ''
  return [
    ...tableIfAny({
      id: 'group-classification',
      title: `Decisions at the threshold${within}`,
      caption: `${decisionText(grouped, day)} PPV and NPV are the positive and negative predictive values. ${notes}`,
      footnote: countsTwice
        ? 'The counts are of patients. One with samples of several classes is in both columns.'
        : undefined,
      section,
      columns: [
        ...heading,
        ['With the outcome', 'number'],
        ['Without', 'number'],
        ['Sensitivity', 'estimate'],
        ['Specificity', 'estimate'],
        ['PPV', 'estimate'],
        ['NPV', 'estimate'],
      ],
      rows: rowsOf((own) => [
        own?.cases ?? null,
        own?.controls ?? null,
        own?.sensitivity ?? null,
        own?.specificity ?? null,
        own?.positivePredictiveValue ?? null,
        own?.negativePredictiveValue ?? null,
      ]),
    }),
    ...tableIfAny({
      id: 'group-calibration',
      title: `Discrimination and calibration${within}`,
      caption: `Observed is the share with ${day === null ? (outcome.classes.length > 2 ? 'the class' : `"${outcome.classes[1]}"`) : `an event by day ${day} (Kaplan–Meier)`}, and predicted is its mean predicted probability. Ideally the two are equal and the slope is 1. ${notes}`,
      section,
      columns: [
        ...heading,
        ['Patients', 'number'],
        [capitalised(metricName(outcome)), 'estimate'],
        ['Observed', 'estimate'],
        ['Predicted', 'score'],
        ['Calibration slope', 'estimate'],
        ['Brier score', 'estimate'],
      ],
      rows: rowsOf((own, group, n) => [
        n === 0 ? group.patients : null,
        n === 0 ? group.discrimination : null,
        own?.observed ?? null,
        own?.predicted ?? null,
        own?.slope ?? null,
        own?.brier ?? null,
      ]),
    }),
  ]
}

export function heldOutGroupTables(results: Results): Table[] {
  const { cohort, headline, forecasts, groups = [], threshold } = results
  const [{ sites, description, heldOutIn }] = results.validations
  const tested = cohort.samples.filter((_, sample) => heldOutIn[sample].length > 0)
  return groupTables({
    outcome: cohort,
    all: { patients: new Set(tested.map(({ patient }) => patient)).size, headline, forecasts },
    groups: [
      ...namedWithin('site', sites && sites.each.length > 1 ? sites.each : []),
      ...groups.flatMap((group) => namedWithin(group.variable, group.groups)),
    ],
    threshold,
    source: `Held-out predictions (${description}).`,
  })
}
