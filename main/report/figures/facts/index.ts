import * as Plot from '@observablehq/plot'
import type { DirectionCorrelation, ReportFacts, SignalCurves } from '../../../contract/report'
import { correlationChart } from '../browser'
import { extent } from '../charts/axes'
import { curveChart } from '../charts/curves'
import type { FeatureNamer } from '../feature-names'
import type { Canvas, Figure } from '../figure'
import { figure, lookOf, multiples, type Panel } from '../panel'
import { counted } from '../text'
import { flowFigure } from './flow'
import { plateFigure } from './plates'

function signalChart(
  canvas: Canvas,
  { caption, secondsPerFrame, baseline, regions }: SignalCurves,
  width: number,
): Panel {
  const step = secondsPerFrame ?? 1
  const x = {
    label: secondsPerFrame ? 'Time (s)' : 'Frame',
    domain: [0, step * (regions[0].signal.length - 1)] as const,
  }
  const y = { label: 'Mean signal', domain: extent(regions.flatMap(({ signal }) => signal)) }
  const behind = Plot.rect([0], {
    x1: step * baseline[0],
    x2: step * baseline[1],
    y1: y.domain[0],
    y2: y.domain[1],
    fill: canvas.theme.muted,
    fillOpacity: 0.15,
  })
  const curves = regions.map(({ name, signal }, n) => ({
    name,
    points: signal.map((value, frame) => ({ x: step * frame, y: value })),
    ...lookOf(canvas.theme, n),
  }))
  return curveChart(canvas, { x, y, width, height: 170, title: caption, behind }, curves)
}

function signalFigures(curves: readonly SignalCurves[]): Figure[] {
  if (curves.length === 0) return []
  const caption = 'One patient of each group. The shaded frames are the baseline before the bolus.'
  return [
    figure(
      { id: 'signal-curves', title: 'Signal against time', caption, section: 'images' },
      (canvas) => multiples(canvas, curves, (own, width) => signalChart(canvas, own, width)),
    ),
  ]
}

function directionFigure(
  { name, directions, features, correlations }: DirectionCorrelation,
  n: number,
): Figure {
  const caption = `The correlation between one feature's values in two directions, averaged over ${counted(features, 'feature')}.${directions[0].endsWith('°') ? '' : ' Letters point left or right, anterior or posterior, and superior or inferior.'}`
  return figure(
    {
      id: `directions-${n + 1}`,
      title: `Correlation between directions: ${name}`,
      caption,
      section: 'features',
    },
    (canvas) => correlationChart(canvas, directions, (a, b) => correlations[a][b] ?? NaN),
  )
}

export function factFigures({ flow, run }: ReportFacts, nameOf: FeatureNamer): Figure[] {
  if (!run) return [flowFigure(flow)]
  return [
    flowFigure(flow),
    ...run.directions.map(directionFigure),
    ...run.plates.map((plate) => plateFigure(plate, nameOf)),
    ...signalFigures(run.curves),
  ]
}
