import * as Plot from '@observablehq/plot'
import type { Canvas } from '../figure'
import { element, fullWidth, label, type Panel, plot } from '../panel'
import { lineCount, linePx, widest, wrap } from '../text'
import { type Axis, scaleOf } from './axes'

export interface Row {
  readonly name: string
  /** A row with no value is a heading. A row with NaN shows only its text. */
  readonly value?: number
  readonly low?: number
  readonly high?: number
  /** Printed on its right. */
  readonly text?: string
  readonly colour?: string
}

interface RowChart {
  readonly mark: 'bar' | 'point'
  readonly x: Axis
  /** Where a dashed line marks no effect. */
  readonly neutral?: number
}

/** Bars or a forest plot, with the names written out on the left and the figures on the right. */
export function rowChart(
  canvas: Canvas,
  { mark, x, neutral }: RowChart,
  rows: readonly Row[],
): Panel {
  const { theme } = canvas
  const clamp = (value = NaN): number => Math.max(x.domain[0], Math.min(x.domain[1], value))
  const names = rows.map(({ name, value }) => wrap(name, value === undefined ? 270 : 320))
  const marginLeft = Math.ceil(1.08 * widest(names)) + 12
  const marginRight = widest(rows.map(({ text = '' }) => text)) + 24
  let bottom = 0
  const laidOut = rows.map((row, n) => {
    const height = lineCount(names[n]) * linePx + (row.value === undefined ? 7 : 3)
    bottom += height
    return {
      ...row,
      isHeading: row.value === undefined,
      name: names[n],
      top: bottom - lineCount(names[n]) * linePx - 1,
      y: bottom - (lineCount(names[n]) * linePx + 3) / 2,
      value: clamp(row.value),
      low: clamp(row.low),
      high: clamp(row.high),
      colour: row.colour ?? theme.series[0],
    }
  })
  const valued = laidOut.filter(({ isHeading }) => !isHeading)
  const innerWidth = fullWidth - marginLeft - marginRight
  const xScale = scaleOf(x, innerWidth)
  const chart = plot(canvas, {
    width: fullWidth,
    height: bottom + 26,
    marginLeft,
    marginRight,
    marginTop: 0,
    marginBottom: 22,
    x: { ...xScale, line: true },
    y: { domain: [bottom + 4, 0], axis: null },
    color: { type: 'identity' },
    marks: [
      Plot.gridX(xScale.ticks, { stroke: theme.rule, strokeOpacity: 0.6 }),
      mark === 'bar'
        ? Plot.ruleY(valued, {
            y: 'y',
            x1: clamp(0),
            x2: 'value',
            stroke: 'colour',
            strokeWidth: 11,
            strokeOpacity: valued.some(({ low }) => low >= 0) ? 0.55 : 0.9,
          })
        : null,
      neutral === undefined
        ? null
        : Plot.ruleX([neutral], { stroke: theme.muted, strokeDasharray: '3,3' }),
      Plot.ruleY(valued, {
        y: 'y',
        x1: 'low',
        x2: 'high',
        stroke: mark === 'bar' ? theme.ink : 'colour',
        strokeWidth: 1.3,
      }),
      mark === 'point'
        ? Plot.dot(valued, { x: 'value', y: 'y', fill: 'colour', symbol: 'square', r: 4 })
        : null,
    ],
  })
  const texts = laidOut.flatMap(({ name, text, top, y, isHeading }) => [
    label(canvas, name, marginLeft - 10, top, {
      'text-anchor': 'end',
      'font-weight': isHeading ? 'bold' : undefined,
    }),
    ...(text ? [label(canvas, text, fullWidth, y - 6, { 'text-anchor': 'end' })] : []),
  ])
  // An arrowhead shows that an interval goes on beyond the axis.
  const arrows = rows.flatMap(({ low = NaN, high = NaN }, n) => {
    const { y, colour } = laidOut[n]
    const ends = [
      ...(low < x.domain[0] ? [`M${marginLeft - 2},${y}l7,-3.5v7Z`] : []),
      ...(high > x.domain[1] ? [`M${marginLeft + innerWidth + 2},${y}l-7,-3.5v7Z`] : []),
    ]
    return ends.map((d) => element(canvas, 'path', { d, fill: colour }))
  })
  const title = wrap(x.label, innerWidth + 2 * Math.min(marginLeft, marginRight))
  texts.push(
    label(canvas, title, marginLeft + innerWidth / 2, bottom + 26, { 'text-anchor': 'middle' }),
  )
  return {
    ...chart,
    nodes: [...chart.nodes, ...arrows, ...texts],
    height: bottom + 28 + lineCount(title) * linePx,
  }
}
