import * as Plot from '@observablehq/plot'
import type { Description, PatientResponse } from '../../contract/description'
import type { ReportFacts } from '../../contract/report'
import {
  categories,
  type Category,
  thresholdsOf,
  type Criterion,
} from '../../engine/tumour/response'
import { type Axis, extent, framed } from './charts/axes'
import { factFigures } from './facts'
import { type FeatureNamer, featureNamer } from './feature-names'
import type { Canvas, Figure } from './figure'
import {
  figure,
  fullWidth,
  grid,
  heading,
  legend,
  lookOf,
  ofSamples,
  type Panel,
  stack,
} from './panel'
import { factTables } from './tables/facts'
import { iccFigures, iccTables } from './results/reliability'
import { featureIdsTable } from './tables/feature-ids'
import { featureCell, type Table, tableIfAny } from './tables/table'
import { counted } from './text'

type RegionResponse = Description['responses'][number]

const yardstickNames: Readonly<Record<Criterion, string>> = {
  volume: 'By volume',
  diameters: 'By the product of diameters',
}

const categoryNames: Readonly<Record<Category, string>> = {
  baseline: 'Baseline',
  CR: 'Complete response (CR)',
  PR: 'Partial response (PR)',
  MR: 'Minor response (MR)',
  SD: 'Stable disease (SD)',
  PD: 'Progressive disease (PD)',
}

/** Indices into the theme's series colours: cool colours for response, warm for progression. */
const categoryLooks: Readonly<Record<Category, number>> = {
  baseline: 6,
  CR: 2,
  PR: 0,
  MR: 5,
  SD: 4,
  PD: 1,
}

export const notJudged =
  'These categories apply the measurement thresholds of RANO 2.0 to the masks. Steroids, clinical state and confirmation scans are not judged.'

/** Greater changes are drawn at this height, so that they do not flatten the rest. */
const maxPercent = 200

interface Change {
  readonly sample: string
  readonly patient: string
  readonly visit: number
  readonly percent: number
  readonly category: Category
}

function changesOf({ patient, visits }: PatientResponse, yardstick: Criterion): Change[] {
  return visits.flatMap(({ sample, [yardstick]: { fromBaselinePercent, category } }, visit) =>
    fromBaselinePercent === null
      ? []
      : { sample, patient, visit, percent: Math.min(maxPercent, fromBaselinePercent), category },
  )
}

type Chart = (
  canvas: Canvas,
  byPatient: readonly Change[][],
) => { x: Axis; shown: Change[]; marks: Plot.Markish[] }

const colourOf = ({ theme }: Canvas, { category }: Change): string =>
  lookOf(theme, categoryLooks[category]).colour

const spider: Chart = (canvas, byPatient) => {
  const all = byPatient.flat()
  const later = all.filter(({ visit }) => visit > 0)
  const last = all.reduce((most, { visit }) => Math.max(most, visit), 1)
  const format = (visit: number): string => (Number.isInteger(visit) ? String(visit) : '')
  const ticks = last <= 10 ? Array.from({ length: last + 1 }, (_, n) => n) : undefined
  return {
    x: { label: 'Visit after the baseline', domain: [0, last + 0.1], ticks, format },
    shown: later,
    marks: [
      Plot.line(all, {
        x: 'visit',
        y: 'percent',
        z: 'patient',
        stroke: canvas.theme.muted,
        strokeWidth: 1,
      }),
      Plot.dot(later, {
        x: 'visit',
        y: 'percent',
        r: 3.5,
        fill: (own: Change) => colourOf(canvas, own),
        symbol: ({ category }: Change) => lookOf(canvas.theme, categoryLooks[category]).symbol,
        render: ofSamples(later.map(({ sample }) => sample)),
      }),
    ],
  }
}

const waterfall: Chart = (canvas, byPatient) => {
  const best = byPatient
    .flatMap((own) => {
      const later = own.filter(({ visit }) => visit > 0)
      const progression = later.findIndex(({ category }) => category === 'PD')
      const untilProgression = progression < 0 ? later : later.slice(0, progression + 1)
      return untilProgression.sort((a, b) => a.percent - b.percent).slice(0, 1)
    })
    .sort((a, b) => b.percent - a.percent)
  const centre = (_: Change, n: number): number => n + 0.5
  return {
    x: { label: 'Patients', domain: [0, Math.max(1, best.length)], ticks: [] },
    shown: best,
    marks: [
      Plot.rect(best, {
        x1: (_: Change, n: number) => n + 0.1,
        x2: (_: Change, n: number) => n + 0.9,
        y1: 0,
        y2: 'percent',
        fill: (own: Change) => colourOf(canvas, own),
        render: ofSamples(best.map(({ sample }) => sample)),
      }),
      Plot.dot(best, {
        x: centre,
        y: 'percent',
        r: Math.min(3.5, 90 / best.length),
        fill: (own: Change) => colourOf(canvas, own),
        stroke: canvas.theme.paper,
        strokeWidth: 0.6,
        symbol: ({ category }: Change) => lookOf(canvas.theme, categoryLooks[category]).symbol,
      }),
    ],
  }
}

function bothYardsticks(canvas: Canvas, patients: readonly PatientResponse[], chart: Chart): Panel {
  const width = fullWidth / 2
  const charts = (['volume', 'diameters'] as const).map((yardstick) => ({
    yardstick,
    ...chart(
      canvas,
      patients.map((own) => changesOf(own, yardstick)),
    ),
  }))
  const shown = charts.flatMap((chart) => chart.shown)
  const y = {
    label: 'Change from baseline (%)',
    domain: extent([-100, 50, ...shown.map(({ percent }) => percent)]),
  }
  const panels = charts.map(({ yardstick, x, marks }) => {
    const { progression, partial } = thresholdsOf(yardstick)
    const panel = framed(canvas, { x, y, width, height: 200 }, [
      Plot.ruleY([progression, partial], { stroke: canvas.theme.muted, strokeDasharray: '3,3' }),
      Plot.ruleY([0], { stroke: canvas.theme.ink }),
      ...marks,
    ])
    return stack(canvas, heading(canvas, yardstickNames[yardstick], width, panel.left), panel)
  })
  const keys = categories
    .filter((category) => shown.some((own) => own.category === category))
    .map((category) => ({
      name: categoryNames[category],
      ...lookOf(canvas.theme, categoryLooks[category]),
    }))
  return stack(canvas, grid(canvas, panels, 2), legend(canvas, 'symbol', keys, fullWidth, 8))
}

function responseFigures({ region, patients }: RegionResponse, n: number): Figure[] {
  const measurable = patients.filter(({ visits }) => visits[0].volume.size > 0)
  if (measurable.length === 0) return []
  const common = `Of ${counted(measurable.length, 'patient')} with a measurable lesion at the baseline. Dashed lines are the thresholds of partial response and of progression; progression is judged from the nadir, or by a new lesion. Changes over ${maxPercent}% are drawn at ${maxPercent}%.`
  return [
    figure(
      {
        id: `spider-${n + 1}`,
        title: `Change at each visit: ${region}`,
        caption: `Each line is one patient's target lesions. ${common}`,
        section: 'performance',
      },
      (canvas) => bothYardsticks(canvas, measurable, spider),
    ),
    figure(
      {
        id: `waterfall-${n + 1}`,
        title: `Best change: ${region}`,
        caption: `Each bar is one patient's smallest size up to their first progression, marked by that visit's category. ${common}`,
        section: 'performance',
      },
      (canvas) => bothYardsticks(canvas, measurable, waterfall),
    ),
  ]
}

function responseTable({ region, patients }: RegionResponse, n: number): Table {
  return {
    id: `response-${n + 1}`,
    title: `Response at each visit: ${region}`,
    caption: `Sizes are sums over the target lesions, and changes are from the baseline. ${notJudged}`,
    section: 'performance',
    columns: [
      ['Exam', 'text'],
      ['New lesions', 'number'],
      ['Volume (ml)', 'number'],
      ['Change of volume (%)', 'number'],
      ['By volume', 'text'],
      ['Product (mm²)', 'number'],
      ['Change of product (%)', 'number'],
      ['By diameters', 'text'],
    ],
    rows: patients.flatMap(({ visits }) =>
      visits.map(({ sample, newLesions, volume, diameters }) => [
        sample,
        newLesions,
        ...[volume, diameters].flatMap((own) => [own.size, own.fromBaselinePercent, own.category]),
      ]),
    ),
  }
}

function valueTables(
  { measurements, features, featureCount }: Description,
  nameOf: FeatureNamer,
): Table[] {
  const rest =
    featureCount > features.length ? ` The first ${features.length} of ${featureCount}.` : ''
  const byExam = measurements && {
    id: 'measurements',
    title: 'Each exam',
    caption: 'The first columns of measurements.csv.',
    section: 'features' as const,
    columns: measurements.header.map((name, n) => {
      const isNumber = measurements.rows.some((row) => typeof row[n] === 'number')
      return [nameOf(name), isNumber ? 'number' : 'text', name] as const
    }),
    rows: measurements.rows,
  }
  return [
    ...(byExam ? [byExam] : []),
    ...tableIfAny({
      id: 'values',
      title: 'What was measured',
      caption: `Median (quartiles), or the number in each category, over all rows of features.csv.${rest}`,
      section: 'features',
      columns: [
        ['Feature', 'text'],
        ['Rows with a value', 'number'],
        ['Values', 'text'],
      ],
      rows: features.map(([id, ...cells]) => [featureCell(id, nameOf), ...cells]),
      printedRows: 100,
    }),
  ]
}

/**
 * The figures and tables of a run with no outcome. They show treatment response instead of model
 * performance.
 */
export function descriptionExhibits(
  facts: ReportFacts,
  description: Description,
): { figures: Figure[]; tables: Table[] } {
  const { responses, reliability = [] } = description
  const nameOf = featureNamer(
    description.features.map(([id]) => id),
    facts.run?.recipe,
  )
  const tables = [
    ...factTables(facts),
    ...valueTables(description, nameOf),
    ...iccTables(reliability, nameOf),
    ...responses.map(responseTable),
  ]
  return {
    figures: [
      ...factFigures(facts, nameOf),
      ...iccFigures(reliability, [], nameOf),
      ...responses.flatMap(responseFigures),
    ],
    tables: [...tables, ...featureIdsTable(description.measurements?.header ?? [], tables, nameOf)],
  }
}
