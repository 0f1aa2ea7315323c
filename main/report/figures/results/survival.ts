import * as Plot from '@observablehq/plot'
import type { Estimate, Results, RiskGroups } from '../../../contract/results'
import { fitMixture } from '../../../engine/survival/mixture'
import { extent, framed, marginRight, unitAxis } from '../charts/axes'
import { type Curve, curveMarks } from '../charts/curves'
import { histogramChart } from '../charts/histogram'
import { type Row, rowChart } from '../charts/rows'
import type { FeatureNamer } from '../feature-names'
import type { Canvas, Figure } from '../figure'
import { figure, label, legend, lookOf, type Panel, stack } from '../panel'
import {
  capitalised,
  counted,
  estimateText,
  fixed,
  linePx,
  pClause,
  percent,
  widest,
  wrap,
} from '../text'
import { daysPerMonth } from './wording'

export function kaplanMeierChart(canvas: Canvas, { groups, tickDays, logRank }: RiskGroups): Panel {
  const width = 560
  const [unit, unitDays] = (tickDays.at(1) ?? 0) > 28 ? ['months', daysPerMonth] : ['days', 1]
  const lastDay = Math.max(1, ...groups.map(({ steps }) => steps.at(-1)?.day ?? 0))
  const curves = groups.map(({ name, patients, steps, medianDays }, n): Curve => {
    const median =
      medianDays === null ? 'not reached' : `${fixed(medianDays / unitDays, 1)} ${unit}`
    return {
      name: patients === 0 ? `${name}: no patients` : `${name}: n = ${patients}, median ${median}`,
      points: [
        { x: 0, y: 1, low: 1, high: 1 },
        ...steps.map((step) => ({ ...step, x: step.day, y: step.survival })),
      ],
      interval: 'band',
      steps: true,
      ...lookOf(canvas.theme, n),
    }
  })
  const censored = groups.map(({ steps }, n) =>
    Plot.dot(
      steps.filter((step) => step.censored > 0),
      { x: 'day', y: 'survival', symbol: 'plus', r: 2.6, stroke: curves[n].colour, strokeWidth: 1 },
    ),
  )
  const names = groups.map(({ name }) => wrap(name, 150, 1))
  const x = {
    label: `Time (${unit})`,
    domain: [0, 1.02 * lastDay] as const,
    ticks: tickDays,
    format: (day: number) => String(Math.round(day / unitDays)),
  }
  const filled = groups.filter(({ patients }) => patients > 0).length
  const chart = framed(
    canvas,
    {
      x,
      y: unitAxis('Probability of no event'),
      width,
      height: 230,
      marginLeft: Math.max(100, widest(names) + 20),
    },
    [
      ...curves.flatMap(curveMarks),
      ...censored,
      filled > 1
        ? Plot.text([`Log-rank ${pClause(logRank.p)}`], { frameAnchor: 'top-right', dy: 4 })
        : null,
    ],
  )
  const xOf = (day: number): number =>
    chart.left + (day / x.domain[1]) * (width - chart.left - marginRight)
  const atRisk = groups.flatMap((group, n) => {
    const y = (n + 1) * (linePx + 1)
    return [
      label(canvas, names[n], 0, y),
      ...group.atRisk.map((count, tick) =>
        label(canvas, String(count), xOf(tickDays[tick]), y, { 'text-anchor': 'middle' }),
      ),
    ]
  })
  return stack(canvas, legend(canvas, 'line', curves, width, chart.left), chart, {
    nodes: [label(canvas, 'Number at risk', 0, 0, { 'font-weight': 'bold' }), ...atRisk],
    width,
    height: (groups.length + 1) * (linePx + 1),
  })
}

export function kaplanMeierFigure(riskGroups: RiskGroups, grouping: string): Figure {
  const caption = `${grouping} Bands are 95% intervals, and crosses mark censoring.`
  return figure(
    { id: 'kaplan-meier', title: 'Kaplan–Meier curves', caption, section: 'performance' },
    (canvas) => kaplanMeierChart(canvas, riskGroups),
  )
}

export function riskGroupsText({ kind, covariates }: Results['cohort']): string {
  const grouping =
    kind === 'classes'
      ? 'Patients are grouped by the class predicted while they were held out.'
      : 'High risk is a held-out risk above the median of the training patients.'
  return covariates.length > 0
    ? `${grouping} The model includes the covariates, so a gap between the curves does not show that the features add.`
    : grouping
}

export function predictedSurvival({ cohort, validations: [{ riskGroups }] }: Results): Figure[] {
  return riskGroups ? [kaplanMeierFigure(riskGroups, riskGroupsText(cohort))] : []
}

export function survivalHistogram({ survivalCut }: Results): Figure[] {
  if (!survivalCut) return []
  const { eventDays, cutDays, description } = survivalCut
  const mixture = survivalCut.mixture ?? fitMixture(eventDays)
  const [, lastDay] = extent([0, cutDays, ...eventDays])
  const fitted = mixture
    ? ` The curves are a two-component Gaussian mixture, which would put the cut at day ${Math.round(mixture.cutDays)}.`
    : ''
  const caption = `The times of ${counted(eventDays.length, 'event')}. ${description}${fitted}`
  const draw = (canvas: Canvas): Panel =>
    histogramChart(canvas, {
      values: eventDays,
      x: { label: 'Time to the event (days)', domain: [0, lastDay] },
      countLabel: 'Patients',
      marked: { name: `cut at day ${Math.round(cutDays)}`, value: cutDays },
      densities: mixture?.components.map(({ weight, meanDays, sdDays }, n) => ({
        name: `${percent(weight)}: mean ${Math.round(meanDays)}, SD ${Math.round(sdDays)} days`,
        points: Array.from({ length: 201 }, (_, step) => {
          const x = (step * lastDay) / 200
          const y =
            Math.exp(-(((x - meanDays) / sdDays) ** 2) / 2) / (sdDays * Math.sqrt(2 * Math.PI))
          return { x, y: weight * y }
        }),
        ...lookOf(canvas.theme, n),
      })),
    })
  return [
    figure(
      { id: 'survival-times', title: 'Survival times and their cut', caption, section: 'cohort' },
      draw,
    ),
  ]
}

export function ratioRow(name: string, ratio: Estimate, p: number): Row {
  return { name, ...ratio, text: `${estimateText(ratio)}, ${pClause(p)}` }
}

export function ratioChart(canvas: Canvas, rows: readonly Row[], ratio = 'Hazard ratio'): Panel {
  const logs = rows.flatMap(({ value = 1, low = value, high = value }) => [low, high].map(Math.log))
  const [low, high] = extent([-0.1, 0.1, ...logs.map((log) => Math.max(-5, Math.min(5, log)))]).map(
    Math.exp,
  )
  const x = { label: `${ratio} (log scale)`, domain: [low, high] as const, log: true }
  return rowChart(canvas, { mark: 'point', x, neutral: 1 }, rows)
}

/** The patients, events and notes of each Cox table, for the caption. */
export function coxTablesText({ hazardRatios: models }: Results): string {
  return models
    .map(({ name, patients, events, notes = [] }) =>
      [
        `The Cox model of the ${name} is of ${counted(patients, 'patient')}${events === undefined ? '' : ` with ${counted(events, 'event')}`}.`,
        ...notes,
      ].join(' '),
    )
    .join(' ')
}

export function hazardRatios(results: Results, nameOf: FeatureNamer): Figure[] {
  const models = results.hazardRatios.filter(({ terms }) => terms.length > 0)
  if (models.length === 0) return []
  const rows = models.flatMap(({ name, terms, patients }) => [
    { name: `${capitalised(name)} (n = ${patients})` },
    ...terms.map((term) =>
      ratioRow(`${nameOf(term.name)}${term.isShrunk ? ' (shrunk)' : ''}`, term.hazardRatio, term.p),
    ),
  ])
  const caption = `${coxTablesText(results)} The intervals are 95%. The ratio of a numeric covariate is for one unit.`
  return [
    figure(
      { id: 'hazard-ratios', title: 'Hazard ratios', caption, section: 'performance' },
      (canvas) => ratioChart(canvas, rows),
    ),
  ]
}
