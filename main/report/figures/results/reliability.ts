import * as Plot from '@observablehq/plot'
import type { Reliability, Results } from '../../../contract/results'
import { median } from '../../../engine/statistics/descriptive'
import { framed, unitAxis } from '../charts/axes'
import { rowChart } from '../charts/rows'
import type { FeatureNamer } from '../feature-names'
import type { Canvas, Figure } from '../figure'
import { figure, fullWidth, heading, type Panel, stack } from '../panel'
import { featureCell, type Table, tableIfAny } from '../tables/table'
import { counted, estimateText, fixed, percent } from '../text'

const section = 'features'
/** The minimum ICC for good reliability (Koo and Li, 2016). */
const good = 0.75
const maxNamed = 12
const form =
  'ICC(2,1) is the two-way random-effects intraclass correlation for absolute agreement of single measurements'

type Measured = Reliability['features'][number] & { readonly agreement: object }

const titleOf = ({ source }: Reliability): string =>
  source === 'readers' ? 'between readers' : 'under perturbed masks'

const idOf = ({ source }: Reliability): string =>
  `icc-${source === 'readers' ? 'readers' : 'perturbed'}`

/** The most reliable first. */
const measuredOf = ({ features }: Reliability): Measured[] =>
  features
    .filter((feature): feature is Measured => feature.agreement !== null)
    .sort((a, b) => b.agreement.value - a.agreement.value)

function summaryText(own: Reliability): string {
  const measured = measuredOf(own)
  const values = measured.map(({ agreement }) => agreement.value)
  const patients = own.features.reduce((most, feature) => Math.max(most, feature.patients), 0)
  const lead = `From ${own.masks} masks for each of ${counted(patients, 'patient')}.`
  if (measured.length === 0) return lead
  const reaching = values.filter((value) => value >= good).length
  const surely = measured.filter(({ agreement }) => agreement.low >= good).length
  return `${lead} The median ICC(2,1) is ${fixed(median(values))}. Of ${counted(measured.length, 'feature')}, ${reaching} (${percent(reaching / measured.length)}) reach ${good}, and ${surely} do so with their whole interval.`
}

function rankChart(canvas: Canvas, measured: readonly Measured[]): Panel {
  const { theme } = canvas
  const points = measured.map(({ agreement }, n) => {
    const [y, low, high] = [agreement.value, agreement.low, agreement.high].map((icc) =>
      Math.max(icc, 0),
    )
    return { x: n + 1, y, low, high }
  })
  const x = {
    label: 'Features, from the most reliable to the least',
    domain: [0, points.length + 1] as const,
  }
  const strokeWidth = Math.min(3, 600 / points.length)
  return framed(canvas, { x, y: unitAxis('ICC(2,1)'), width: fullWidth, height: 190 }, [
    Plot.ruleX(points, {
      x: 'x',
      y1: 'low',
      y2: 'high',
      stroke: theme.series[5],
      strokeOpacity: 0.55,
      strokeWidth,
    }),
    Plot.ruleY([good], { stroke: theme.muted, strokeDasharray: '3,3' }),
    Plot.dot(points, { x: 'x', y: 'y', fill: theme.series[0], r: points.length > 150 ? 1.3 : 2.4 }),
  ])
}

/** `leading` lists the features to show by name, below the chart of all features. */
export function iccFigures(
  all: readonly Reliability[],
  leading: readonly string[],
  nameOf: FeatureNamer,
): Figure[] {
  return all.flatMap((own) => {
    const measured = measuredOf(own)
    if (measured.length === 0) return []
    const isShort = measured.length <= 2 * maxNamed
    const named = isShort
      ? measured
      : [...new Set(leading)]
          .flatMap((id) => measured.find(({ name }) => name === id) ?? [])
          .slice(0, maxNamed)
    const rows = named.map(({ name, agreement }) => ({
      ...agreement,
      name: nameOf(name),
      text: estimateText(agreement),
    }))
    const draw = (canvas: Canvas): Panel => {
      const byName = (): Panel =>
        rowChart(canvas, { mark: 'point', x: unitAxis('ICC(2,1)'), neutral: good }, rows)
      if (isShort) return byName()
      const below =
        rows.length > 0
          ? [
              heading(canvas, 'The leading features of the signature and the model', fullWidth),
              byName(),
            ]
          : []
      return stack(canvas, rankChart(canvas, measured), ...below)
    }
    const caption = `${form}, shown with its 95% interval. ${summaryText(own)} The dashed line is at ${good}, and values under 0 are drawn at 0.`
    return figure(
      { id: idOf(own), title: `Reliability of the features ${titleOf(own)}`, caption, section },
      draw,
    )
  })
}

export function iccTables(all: readonly Reliability[], nameOf: FeatureNamer): Table[] {
  return all.flatMap((own) =>
    tableIfAny({
      id: idOf(own),
      title: `Each feature's ICC ${titleOf(own)}`,
      caption: `${form}. ICC(3,1) is that for consistency, which forgives a constant offset. The 95% intervals are from the F distribution. ${summaryText(own)} The least reliable come first, and a feature that does not vary has no ICC.`,
      section,
      printedRows: 15,
      columns: [
        ['Feature', 'text'],
        ['Patients', 'number'],
        ['ICC(2,1)', 'estimate'],
        ['ICC(3,1)', 'estimate'],
      ],
      rows: own.features
        .toSorted((a, b) => (a.agreement?.value ?? 2) - (b.agreement?.value ?? 2))
        .map(({ name, patients, agreement, consistency }) => [
          featureCell(name, nameOf),
          patients,
          agreement,
          consistency,
        ]),
    }),
  )
}

export function reliabilityFigures(results: Results, nameOf: FeatureNamer): Figure[] {
  const { reliability = [], signature, contributions } = results
  const leading = [...(signature?.features ?? []), ...(contributions?.outcomes[0].features ?? [])]
  return iccFigures(
    reliability,
    leading.map(({ name }) => name),
    nameOf,
  )
}

export const reliabilityTables = ({ reliability = [] }: Results, nameOf: FeatureNamer): Table[] =>
  iccTables(reliability, nameOf)
