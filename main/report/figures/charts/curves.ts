import * as Plot from '@observablehq/plot'
import type { Canvas } from '../figure'
import { heading, type Key, legend, type Panel, stack } from '../panel'
import { type Frame, framed } from './axes'

export interface Point {
  readonly x: number
  readonly y: number
  readonly low?: number
  readonly high?: number
}

export interface Curve extends Key {
  readonly points: readonly Point[]
  /** How its points' intervals are shown. With whiskers, the points are marked too. */
  readonly interval?: 'band' | 'whiskers'
  readonly steps?: boolean
}

export function curveMarks({
  points,
  colour,
  dash,
  symbol,
  interval,
  steps,
}: Curve): Plot.Markish[] {
  const curve = steps ? 'step-after' : 'linear'
  const span = { x: 'x', y1: 'low', y2: 'high' }
  return [
    interval === 'band'
      ? Plot.areaY(points, { ...span, curve, fill: colour, fillOpacity: 0.14 })
      : null,
    interval === 'whiskers'
      ? [
          Plot.ruleX(points, { ...span, stroke: colour }),
          Plot.dot(points, { x: 'x', y: 'y', fill: colour, symbol, r: 3.2 }),
        ]
      : null,
    Plot.line(points, {
      x: 'x',
      y: 'y',
      curve,
      stroke: colour,
      strokeWidth: 1.6,
      strokeDasharray: dash,
      strokeLinecap: 'butt',
    }),
  ]
}

/** Removes the parts of a line that are below `floor`. Intervals are clipped. */
export function cutBelow(points: readonly Point[], floor: number): Point[] {
  return points.flatMap((point, n) => {
    const { x, y, low = y, high = y } = point
    const own = {
      x,
      y: y < floor ? NaN : y,
      low: Math.max(floor, low),
      high: Math.max(floor, high),
    }
    const before = points[Math.max(0, n - 1)]
    if (before.y < floor === y < floor) return own
    const share = (floor - before.y) / (y - before.y)
    const between = (from: number, to: number): number => from + share * (to - from)
    const crossing = { x: between(before.x, x), y: floor, low: floor }
    return [{ ...crossing, high: between(before.high ?? before.y, high) }, own]
  })
}

/** A thin grey line for chance, or for the ideal. */
export function reference(
  { theme }: Canvas,
  name: string,
  points: readonly Point[],
  dash = '3,3',
): Curve {
  return { name, points, colour: theme.muted, dash, symbol: 'circle' }
}

export const diagonal: readonly Point[] = [
  { x: 0, y: 0 },
  { x: 1, y: 1 },
]

/** Curves with a legend below. A curve with no name is not in the legend. */
export function curveChart(
  canvas: Canvas,
  frame: Frame & { readonly title?: string; readonly behind?: Plot.Markish },
  curves: readonly Curve[],
): Panel {
  const { title, width, behind } = frame
  const chart = framed(canvas, frame, [behind, ...curves.toReversed().flatMap(curveMarks)])
  const keys = curves.filter(({ name }) => name)
  return stack(
    canvas,
    ...(title ? [heading(canvas, title, width, chart.left)] : []),
    chart,
    legend(canvas, 'line', keys, width - 4, width < 300 ? 8 : chart.left),
  )
}
