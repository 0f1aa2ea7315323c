import * as Plot from '@observablehq/plot'
import type { Canvas } from '../figure'
import type { Panel } from '../panel'
import type { Axis } from './axes'
import { type Curve, curveChart } from './curves'

interface Histogram {
  readonly values: readonly number[]
  readonly x: Axis
  readonly countLabel: string
  /** A value that a vertical line marks. */
  readonly marked: { readonly name: string; readonly value: number }
  /** Density curves, which are scaled to counts. */
  readonly densities?: readonly Curve[]
}

export function histogramChart(canvas: Canvas, histogram: Histogram): Panel {
  const { values, x, countLabel, marked, densities = [] } = histogram
  const [low, high] = x.domain
  const count = Math.max(10, Math.min(40, Math.round(2.5 * Math.sqrt(values.length))))
  const step = (high - low) / count
  const bins = Array.from({ length: count }, (_, n) => ({
    x1: low + n * step,
    x2: low + (n + 1) * step,
    y: 0,
  }))
  for (const value of values) bins[Math.min(count - 1, Math.floor((value - low) / step))].y++
  const curves = densities.map((curve) => ({
    ...curve,
    points: curve.points.map((point) => ({ ...point, y: point.y * values.length * step })),
  }))
  const top =
    1.08 * Math.max(3, ...[...bins, ...curves.flatMap(({ points }) => points)].map(({ y }) => y))
  const line: Curve = {
    name: marked.name,
    points: [0, top].map((y) => ({ x: marked.value, y })),
    colour: canvas.theme.ink,
    dash: '2,2',
    symbol: 'circle',
  }
  const behind = Plot.rectY(bins, {
    x1: 'x1',
    x2: 'x2',
    y: 'y',
    fill: canvas.theme.muted,
    fillOpacity: 0.35,
    insetLeft: 1,
  })
  const y = {
    label: countLabel,
    domain: [0, top] as const,
    format: (n: number) => (Number.isInteger(n) ? String(n) : ''),
  }
  return curveChart(canvas, { x, y, width: 500, height: 190, behind }, [...curves, line])
}
