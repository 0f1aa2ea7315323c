import type { Ratio, Results, ScoreRatio } from '../../../contract/results'
import { fewestToJudge } from '../../../engine/validation/scoring/forecast-scores'
import type { Row } from '../charts/rows'
import type { Figure } from '../figure'
import { figure } from '../panel'
import { type Table, type TableCell, tableIfAny } from '../tables/table'
import { capitalised, counted, fixed, listed, percent } from '../text'
import { ratioChart, ratioRow } from './survival'

const section = 'performance'
const id = 'score-ratios'
/** The figure's limit. The table lists all ratios. */
const maxDrawn = 8

export interface NamedRatio extends ScoreRatio {
  /** The name of the model that gave the score. */
  readonly name: string
}

const ratioName = ([{ class: label }]: readonly NamedRatio[]): string =>
  label === null ? 'hazard ratio' : 'odds ratio'

function headingOf({ name, class: label }: NamedRatio): string {
  return `${capitalised(name)}${label === null ? '' : `, for ${label}`}`
}

const isOfFew = ({ class: label, patients, events }: ScoreRatio): boolean =>
  // Where every patient has a sample of the class, each has samples of the other classes too.
  Math.min(events, label === null ? events : patients - events || events) < fewestToJudge

const meaning =
  "A feature score is what a model predicts when every patient is given the same clinical values, so only the features move it. Its ratio is for one standard deviation, with Wald's 95% interval."

function notesOf(all: readonly NamedRatio[]): string {
  const isShrunk = all.some((own) =>
    [own, ...own.covariates].some(
      ({ unadjusted, adjusted }) => unadjusted?.isShrunk || adjusted?.isShrunk,
    ),
  )
  return [
    all.some((own) => own.covariates.length > 0) &&
      "A covariate's ratio is for one unit. Patients who lack a numeric covariate are left out.",
    isShrunk &&
      'A shrunk ratio would be extreme or rests on few events, so a weak prior drew it towards 1.',
    all.some(isOfFew) &&
      'With under ten patients on one side of the outcome, an interval is only a rough guide.',
    'A ratio above 1 shows an association; the verdict asks for more, a gain in discrimination.',
  ]
    .filter(Boolean)
    .join(' ')
}

const fullName = ({ adjusted, fullyAdjusted }: ScoreRatio): string =>
  `adjusted ${adjusted ? 'also ' : ''}for ${listed(fullyAdjusted?.variables ?? [])}`

export function ratioFigure(all: readonly NamedRatio[], source: string): Figure[] {
  if (all.length === 0) return []
  const row = (name: string, ratio?: Ratio | null): Row[] =>
    ratio ? [ratioRow(ratio.isShrunk ? `${name} (shrunk)` : name, ratio, ratio.p)] : []
  const rows = all
    .slice(0, maxDrawn)
    .flatMap((own) => [
      { name: `${headingOf(own)} (n = ${own.patients})` },
      ...row('unadjusted', own.unadjusted),
      ...row('adjusted for the covariates', own.adjusted),
      ...row(fullName(own), own.fullyAdjusted?.ratio),
    ])
  const title = `The ${ratioName(all)} of the feature score`
  return [
    figure({ id, title, caption: `${meaning} ${source}`, section }, (canvas) =>
      ratioChart(canvas, rows, `${capitalised(ratioName(all))} per standard deviation`),
    ),
  ]
}

export function ratioTable(all: readonly NamedRatio[]): Table[] {
  if (all.length === 0) return []
  const row = (heading: string, term: string, ...ratios: (Ratio | null)[]): TableCell[] => [
    heading,
    ratios.some((ratio) => ratio?.isShrunk) ? `${term} (shrunk)` : term,
    ...ratios.flatMap((ratio) => [ratio, ratio?.p ?? null]),
  ]
  const rows = all.flatMap((own) => [
    row(
      `${headingOf(own)}: ${own.events} of ${counted(own.patients, 'patient')}${own.class === null ? ' had an event' : ''}`,
      'Feature score',
      own.unadjusted,
      own.adjusted,
    ),
    ...own.covariates.map((term) => row('', term.name, term.unadjusted, term.adjusted)),
    ...(own.fullyAdjusted
      ? [row('', `Feature score, ${fullName(own)}`, null, own.fullyAdjusted.ratio)]
      : []),
  ])
  const name = ratioName(all)
  return tableIfAny({
    id,
    title: `Unadjusted and adjusted ${name}s`,
    caption:
      'For one standard deviation of the feature score, alone and beside the covariates, with 95% intervals.',
    footnote: notesOf(all),
    section,
    columns: [
      ['Regression', 'text'],
      ['Term', 'text'],
      [`Unadjusted ${name}`, 'estimate'],
      ['Unadjusted p', 'p'],
      [`Adjusted ${name}`, 'estimate'],
      ['Adjusted p', 'p'],
    ],
    rows,
  })
}

function heldOut({ scoreRatios = [] }: Results): [all: NamedRatio[], source: string] {
  const [model, signature] = scoreRatios.map(({ ratios }) => JSON.stringify(ratios))
  // A study whose learner is the signature has one score, not two.
  const distinct = scoreRatios.slice(0, model === signature ? 1 : 2)
  const all = distinct.flatMap(({ of, ratios }) =>
    ratios.map((ratio) => ({ ...ratio, name: `the ${of}` })),
  )
  const inflation = scoreRatios.at(0)?.varianceInflation ?? 1
  const source = [
    "Each patient's score comes from the folds that held the patient out.",
    inflation > 1 &&
      `Its variance is multiplied by ${fixed(inflation, 0)}, because the folds train on each other.`,
    ...distinct.map(
      ({ of, foldsWithFeatures: share }) =>
        share < 1 &&
        (share === 0
          ? `The ${of} used no feature in any fold, so it has no ratio.`
          : `The ${of} used features in ${percent(share)} of the folds, and only those give a score.`),
    ),
  ]
  return [all, source.filter(Boolean).join(' ')]
}

export const scoreRatioFigure = (results: Results): Figure[] => ratioFigure(...heldOut(results))
export const scoreRatioTable = (results: Results): Table[] => ratioTable(heldOut(results)[0])
