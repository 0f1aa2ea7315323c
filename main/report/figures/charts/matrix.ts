import * as Plot from '@observablehq/plot'
import type { Canvas } from '../figure'
import { element, label, ofSamples, type Panel, plot } from '../panel'
import { lineCount, linePx, textWidth, widest, wrap } from '../text'

export interface Cell {
  readonly row: number
  readonly column: number
  /** From -1 to 1. The sign chooses the colour, and the size chooses its intensity. */
  readonly strength: number
  readonly text?: string
  readonly tip?: string
  readonly sample?: string
}

interface Matrix {
  readonly rows: readonly string[]
  readonly columns: readonly string[]
  readonly cells: readonly Cell[]
  readonly width: number
  readonly rowTitle?: string
  readonly columnTitle?: string
  /** By default cells are square. */
  readonly rowHeight?: number
}

/** The strongest cell colour that keeps text readable in both themes. */
const deepest = 0.75
const largestCell = 64

/**
 * A heat map. Names that would overlap are rotated. If they still overlap, they are shown only in
 * tooltips.
 */
export function matrixChart(canvas: Canvas, matrix: Matrix): Panel {
  const { theme } = canvas
  const { rows, columns, cells, width, rowTitle, columnTitle } = matrix
  const tall = (matrix.rowHeight ?? (0.6 * width) / columns.length) > 2 * linePx
  const rowNames = rows.map((name) => wrap(name, 0.38 * width, tall ? 2 : 1))
  const left = widest(rowNames) + 6 + (rowTitle ? linePx + 4 : 0)
  const cellWidth = Math.min(largestCell, (width - left - 8) / columns.length)
  const cellHeight = matrix.rowHeight ?? cellWidth
  const [innerWidth, innerHeight] = [cellWidth * columns.length, cellHeight * rows.length]
  const upright = columns.every((name) =>
    name.split(' ').every((word) => textWidth(word) <= cellWidth - 2),
  )
  const columnNames = columns.map((name) =>
    upright ? wrap(name, cellWidth - 2, 3) : wrap(name, 0.38 * width, 1),
  )
  const namesHeight = upright
    ? linePx * Math.max(...columnNames.map(lineCount))
    : widest(columnNames)
  const samples = cells.flatMap(({ sample }) => sample ?? [])
  const chart = plot(canvas, {
    width: left + innerWidth,
    height: innerHeight,
    margin: 0,
    marginLeft: left,
    x: { domain: columns.map((_, n) => n), axis: null, padding: 0, round: false },
    y: { domain: rows.map((_, n) => n), axis: null, padding: 0, round: false },
    color: { type: 'identity' },
    opacity: { type: 'identity' },
    marks: [
      Plot.cell(cells, {
        x: 'column',
        y: 'row',
        fill: ({ strength }: Cell) => theme.series[strength < 0 ? 1 : 0],
        fillOpacity: ({ strength }: Cell) => Number((deepest * Math.abs(strength)).toFixed(3)),
        inset: Math.min(cellWidth, cellHeight) > 8 ? 0.5 : 0,
        title: 'tip',
        render: samples.length > 0 ? ofSamples(samples) : undefined,
      }),
      Plot.text(
        cells.filter(({ text }) => text && cellHeight >= 11 && textWidth(text) <= cellWidth - 2),
        { x: 'column', y: 'row', text: 'text', pointerEvents: 'none' },
      ),
      Plot.frame({ stroke: theme.rule }),
    ],
  })
  const [end, middle] = ['end', 'middle'].map((anchor) => ({ 'text-anchor': anchor }))
  const turned = { transform: 'rotate(-90)' }
  const nodes = [
    ...chart.nodes,
    ...(cellHeight < 10 ? [] : rowNames).map((name, n) =>
      label(canvas, name, left - 5, (n + 0.5) * cellHeight - (lineCount(name) * linePx) / 2, end),
    ),
    ...(cellWidth < 10 ? [] : columnNames).map((name, n) => {
      const x = left + (n + 0.5) * cellWidth
      return upright
        ? label(canvas, name, x, innerHeight + 3, middle)
        : label(canvas, name, -innerHeight - 4, x - 6, { ...end, ...turned })
    }),
  ]
  let height = innerHeight + 5 + (cellWidth < 10 ? 0 : namesHeight)
  if (rowTitle) nodes.push(label(canvas, rowTitle, -innerHeight / 2, 0, { ...middle, ...turned }))
  if (columnTitle) {
    nodes.push(label(canvas, columnTitle, left + innerWidth / 2, height + 2, middle))
    height += linePx + 2
  }
  return { nodes, width: Math.min(width, left + innerWidth + 20), height }
}

/** A scale of colours from left to right, with its two ends labelled. */
export function colourBar(
  canvas: Canvas,
  title: string,
  [low, high]: readonly [string, string],
  colours: readonly { readonly fill: string; readonly opacity?: number }[],
): Panel {
  const start = textWidth(title) + textWidth(low) + 16
  const step = Math.ceil(120 / colours.length)
  const end = start + step * colours.length
  const nodes = [
    label(canvas, title, 0, 0),
    label(canvas, low, start - 4, 0, { 'text-anchor': 'end' }),
    ...colours.map((colour, n) =>
      element(canvas, 'rect', {
        x: start + n * step,
        y: 1,
        width: step,
        height: 10,
        'shape-rendering': 'crispEdges',
        ...colour,
      }),
    ),
    label(canvas, high, end + 4, 0),
  ]
  return { nodes, width: end + 4 + textWidth(high), height: linePx }
}

/** The key to a heat map whose strengths run from -1 to 1. */
export function divergingBar(
  canvas: Canvas,
  title: string,
  ends: readonly [string, string],
): Panel {
  const colours = Array.from({ length: 21 }, (_, n) => ({
    fill: canvas.theme.series[n < 10 ? 1 : 0],
    opacity: (deepest * Math.abs(n - 10)) / 10,
  }))
  return colourBar(canvas, title, ends, colours)
}
