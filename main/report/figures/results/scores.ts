import type {
  ClassificationScores,
  ClassScores,
  HorizonScores,
  Scores,
} from '../../../contract/results'
import { sum } from '../../../engine/statistics/descriptive'
import { extent, unitAxis } from '../charts/axes'
import { type Curve, curveChart, cutBelow, diagonal, reference } from '../charts/curves'
import { matrixChart } from '../charts/matrix'
import type { Canvas, Figure } from '../figure'
import { figure, heading, lookOf, multiples, type Panel, stack } from '../panel'
import { estimateText, fixed } from '../text'

export interface Scored {
  readonly name: string
  readonly scores: Scores
}

const maxPanels = 9

/** With two classes, only the second is shown, because the first has the same information. */
export function shownClasses(scores: Scores): readonly ClassScores[] {
  if (scores.kind !== 'classes') return []
  return scores.classes.length === 2 ? scores.classes.slice(1) : scores.classes
}

function areaUnder(roc: ClassScores['roc']): number {
  return sum(roc.slice(1).map(([x, y], n) => ((x - roc[n][0]) * (y + roc[n][1])) / 2))
}

/** The area under the drawn curve, if it differs from the AUC after rounding. */
function drawnArea({ roc, auc }: ClassScores): string | null {
  const area = areaUnder(roc)
  return auc && Math.abs(area - auc.value) >= 0.005 && fixed(area) !== fixed(auc.value)
    ? fixed(area)
    : null
}

/** For a caption: what the square brackets of a legend mean, if there are any. */
export function rocAveraging(procedures: readonly Scored[]): string {
  return procedures.some(({ scores }) => shownClasses(scores).some(drawnArea))
    ? ' An AUC compares patients within a fold, but a curve pools small folds. Where the area under the drawn curve differs, it is in square brackets.'
    : ''
}

/** A panel for each class, with a curve for each procedure. */
export function rocPanels(canvas: Canvas, procedures: readonly Scored[]): Panel {
  const classes = shownClasses(procedures[0].scores).slice(0, maxPanels)
  return multiples(canvas, [...classes.entries()], ([place, { name }], width) => {
    const curves = procedures.flatMap((procedure, n): Curve[] => {
      const scored = shownClasses(procedure.scores)[place]
      const { roc, auc } = scored
      if (!auc) return []
      const score = width < 300 && procedures.length > 3 ? fixed(auc.value) : estimateText(auc)
      const area = drawnArea(scored)
      const own = area ? ` [${area}]` : ''
      const points = roc.map(([x, y]) => ({ x, y }))
      return [{ name: `${procedure.name}: ${score}${own}`, points, ...lookOf(canvas.theme, n) }]
    })
    const frame = { x: unitAxis('1 − specificity'), y: unitAxis('Sensitivity'), width }
    const title = classes.length > 1 ? name : undefined
    return curveChart(canvas, { ...frame, title }, [
      ...curves,
      reference(canvas, '', diagonal, '1,2'),
    ])
  })
}

export function confusionChart(
  canvas: Canvas,
  { confusion, classes }: ClassificationScores,
  width: number,
): Panel {
  const names = classes.map(({ name }) => name)
  const decimals = confusion.flat().every((count) => fixed(count, 1).endsWith('.0')) ? 0 : 1
  const cells = confusion.flatMap((counts, row) =>
    counts.map((count, column) => ({
      row,
      column,
      strength: count / (sum(counts) || 1),
      text: fixed(count, decimals),
    })),
  )
  return matrixChart(canvas, {
    rows: names,
    columns: names,
    cells,
    width,
    rowTitle: 'Observed',
    columnTitle: 'Predicted',
  })
}

export function confusionPanels(canvas: Canvas, procedures: readonly Scored[]): Panel {
  return multiples(canvas, procedures, ({ name, scores }, width) => {
    const charts = scores.kind === 'classes' ? [confusionChart(canvas, scores, width)] : []
    return stack(canvas, heading(canvas, name, width), ...charts)
  })
}

type Forecast = Pick<HorizonScores, 'calibration' | 'decisionCurve'> & { readonly name: string }

/** Each class or, for survival, an early, a middle and a late horizon. */
function forecastsOf(scores: Scores): readonly Forecast[] {
  if (scores.kind === 'classes') return shownClasses(scores).slice(0, maxPanels)
  const { horizons } = scores
  const places = [0.2, 0.5, 0.8].map((share) => Math.floor(share * horizons.length))
  return horizons
    .filter((_, n) => places.includes(n))
    .map((horizon) => ({ ...horizon, name: `Event by day ${Math.round(horizon.day)}` }))
}

export function calibrationChart(
  canvas: Canvas,
  { name, calibration }: Forecast,
  width: number,
): Panel {
  const { bins, slope, offset } = calibration
  const model: Curve = {
    name: `${slope === null ? '' : `slope ${fixed(slope)}, `}offset ${fixed(offset)}`,
    points: bins.map(({ predicted, observed }) => ({
      ...observed,
      x: predicted,
      y: observed.value,
    })),
    interval: 'whiskers',
    ...lookOf(canvas.theme, 0),
  }
  const frame = { x: unitAxis('Predicted probability'), y: unitAxis('Observed proportion'), width }
  return curveChart(canvas, { ...frame, title: name }, [
    model,
    reference(canvas, 'ideal', diagonal),
  ])
}

function decisionChart(canvas: Canvas, { name, decisionCurve }: Forecast, width: number): Panel {
  // At a threshold of 0, treating everyone gains the share of patients who have the outcome.
  const prevalence = decisionCurve
    .slice(0, 1)
    .map(({ threshold, treatAll }) => ({ x: 0, y: threshold + treatAll * (1 - threshold) }))
  const all = [
    ...prevalence,
    ...decisionCurve.map(({ threshold, treatAll }) => ({ x: threshold, y: treatAll })),
  ]
  const top =
    1.08 * Math.max(0.05, ...all.map(({ y }) => y), ...decisionCurve.map(({ model }) => model.high))
  const floor = -top / 4
  const points = decisionCurve.map(({ threshold, model }) => ({
    ...model,
    x: threshold,
    y: model.value,
  }))
  const y = { label: 'Net benefit', domain: [floor, top] as const }
  // One margin for all panels, so that they are of one size whatever their ticks.
  const frame = { x: unitAxis('Threshold probability'), y, width, marginLeft: 58, title: name }
  return curveChart(canvas, frame, [
    {
      name: 'model',
      points: cutBelow(points, floor),
      interval: 'band',
      ...lookOf(canvas.theme, 0),
    },
    { name: 'treat all', points: cutBelow(all, floor), ...lookOf(canvas.theme, 1) },
    reference(
      canvas,
      'treat none',
      diagonal.map(({ x }) => ({ x, y: 0 })),
    ),
  ])
}

function horizonPanels(canvas: Canvas, procedures: readonly Scored[]): Panel {
  const measures = [
    ['auc', 'Time-dependent AUC'],
    ['brier', 'Brier score (lower is better)'],
  ] as const
  return multiples(canvas, measures, ([measure, label], width) => {
    const curves = procedures.map(({ name, scores }, n): Curve => {
      const points = (scores.kind === 'survival' ? scores.horizons : []).flatMap((horizon) => {
        const estimate = horizon[measure]
        return estimate ? [{ ...estimate, x: horizon.day, y: estimate.value }] : []
      })
      return {
        name,
        points,
        interval: n === 0 ? 'whiskers' : undefined,
        ...lookOf(canvas.theme, n),
      }
    })
    const points = curves.flatMap((curve) => curve.points)
    const x = { label: 'Horizon (days)', domain: extent(points.map((point) => point.x)) }
    const y =
      measure === 'auc'
        ? unitAxis(label)
        : { label, domain: extent([0, ...points.map(({ high = 0 }) => high)]) }
    return curveChart(canvas, { x, y, width, height: 200 }, curves)
  })
}

/**
 * The figures for one set of predictions. `source` describes the predictions, and ends each
 * caption.
 */
export function scoreFigures(model: Scored, rivals: readonly Scored[], source: string): Figure[] {
  const { scores } = model
  const exhibit = (
    id: string,
    title: string,
    caption: string,
    draw: (canvas: Canvas) => Panel,
  ): Figure => figure({ id, title, caption: `${caption} ${source}`, section: 'performance' }, draw)
  const forecasts = forecastsOf(scores)
  const figures: Figure[] = []
  if (scores.kind === 'classes') {
    const { classes } = scores
    const subject =
      classes.length > 2
        ? 'Each class against the rest.'
        : `The positive class is "${classes[1].name}".`
    figures.push(
      exhibit(
        'roc',
        'ROC curves',
        `${subject} The legend gives each AUC with its 95% interval; the diagonal is chance.`,
        (canvas) => rocPanels(canvas, [model, ...rivals]),
      ),
      exhibit(
        'confusion',
        'Confusion matrix',
        'Counts by predicted class, averaged over any repeats, and shaded by their share of the row.',
        (canvas) => confusionChart(canvas, scores, classes.length > 5 ? 600 : 336),
      ),
    )
  } else if (forecasts.length > 0) {
    figures.push(
      exhibit(
        'horizons',
        'Discrimination and error over time',
        'For having an event by each horizon, with 95% intervals for the model.',
        (canvas) => horizonPanels(canvas, [model, ...rivals]),
      ),
    )
  }
  if (forecasts.length === 0) return figures
  return [
    ...figures,
    exhibit(
      'calibration',
      'Calibration',
      'Groups of about equal size, with 95% intervals. Ideally the slope is 1, and the offset (observed minus predicted) is 0.',
      (canvas) =>
        multiples(canvas, forecasts, (forecast, width) =>
          calibrationChart(canvas, forecast, width),
        ),
    ),
    exhibit(
      'decision-curve',
      'Decision curves',
      'The net benefit of treating every patient whose probability is at or above a threshold, with its 95% interval. A curve ends where it falls below the chart.',
      (canvas) =>
        multiples(canvas, forecasts, (forecast, width) => decisionChart(canvas, forecast, width)),
    ),
  ]
}
