import * as Plot from '@observablehq/plot'
import type { Canvas } from '../figure'
import { label, type Panel, plot } from '../panel'
import { commonFormat, lineCount, linePx, widest, wrap } from '../text'

export interface Axis {
  readonly label: string
  readonly domain: readonly [number, number]
  readonly ticks?: readonly number[]
  readonly format?: (value: number) => string
  readonly log?: boolean
}

export const unitAxis = (label: string): Axis => ({
  label,
  domain: [0, 1],
  ticks: [0, 0.2, 0.4, 0.6, 0.8, 1],
})

/** The range of some values with a little room at each end, but none beyond zero. */
export function extent(values: readonly number[]): [number, number] {
  const finite = values.filter(Number.isFinite)
  const low = finite.reduce((a, b) => Math.min(a, b), finite[0] ?? 0)
  const high = finite.reduce((a, b) => Math.max(a, b), low)
  if (low === high) return [low - (Math.abs(low) || 1) / 10, high + (Math.abs(low) || 1) / 10]
  const room = (high - low) / 20
  return [low === 0 ? 0 : low - room, high === 0 ? 0 : high + room]
}

function roundTicks([low, high]: Axis['domain'], most: number): number[] {
  const power = 10 ** Math.floor(Math.log10((high - low) / most))
  const step = power * ([1, 2, 5].find((n) => (high - low) / (n * power) <= most) ?? 10)
  const first = Math.ceil(low / step - 1e-9)
  return Array.from(
    { length: Math.floor(high / step + 1e-9) - first + 1 },
    (_, n) => (first + n) * step,
  )
}

/** 1, 2 and 5 times each power of ten, or fewer where the range is wide. */
function logTicks([low, high]: Axis['domain'], most: number): number[] {
  const first = Math.floor(Math.log10(low))
  const powers = Array.from(
    { length: Math.ceil(Math.log10(high)) - first + 1 },
    (_, n) => 10 ** (first + n),
  )
  const [fine, coarse] = [[1, 2, 5], [1]].map((steps) =>
    powers
      .flatMap((power) => steps.map((step) => step * power))
      .filter((tick) => tick >= low && tick <= high),
  )
  if (fine.length < 3) return roundTicks([low, high], most)
  return fine.length <= 1.5 * most || coarse.length < 2 ? fine : coarse
}

/** Enough significant figures to tell ticks apart, and few enough to hide floating-point error. */
const tickFigures = 12

/** Plot's options for an axis `length` pixels long. */
export function scaleOf(
  { domain, ticks, format, log }: Axis,
  length: number,
): Plot.ScaleOptions & { ticks: number[]; tickFormat: (value: number) => string } {
  const within = (most: number): number[] => (log ? logTicks : roundTicks)(domain, most)
  const roomy = within(Math.max(5, length / 48))
  const isCrowded = widest(roomy.map(commonFormat(roomy, tickFigures))) + 8 > length / roomy.length
  const values = [...(ticks ?? (isCrowded ? within(Math.max(2, roomy.length / 2)) : roomy))]
  const tickFormat = format ?? commonFormat(values, tickFigures)
  return {
    type: log ? 'log' : 'linear',
    domain,
    ticks: values,
    tickFormat,
    label: null,
    tickSize: 4,
  }
}

export interface Frame {
  readonly x: Axis
  readonly y: Axis
  readonly width: number
  /** Of the plotting area. By default it is square. */
  readonly height?: number
  readonly marginLeft?: number
}

export const marginRight = 16

/** Marks between two labelled axes. `left` is where the plotting area starts. */
export function framed(
  canvas: Canvas,
  frame: Frame,
  marks: Plot.Markish[],
): Panel & { left: number } {
  const { x, y, width } = frame
  const roughHeight = frame.height ?? width - 70
  const yScale = scaleOf(y, 1.4 * roughHeight)
  const yTitle = wrap(y.label, roughHeight + 10)
  const needed = lineCount(yTitle) * linePx + widest(yScale.ticks.map(yScale.tickFormat)) + 16
  const left = Math.max(frame.marginLeft ?? 0, needed)
  const innerWidth = width - left - marginRight
  const bottom = 8 + (frame.height ?? innerWidth)
  const xTitle = wrap(x.label, innerWidth + 20)
  const panel = plot(canvas, {
    width,
    height: bottom + 22,
    marginLeft: left,
    marginRight,
    marginTop: 8,
    marginBottom: 22,
    x: { ...scaleOf(x, innerWidth), line: true },
    y: { ...yScale, line: true },
    symbol: { type: 'identity' },
    color: { type: 'identity' },
    marks: [Plot.gridY(yScale.ticks, { stroke: canvas.theme.rule, strokeOpacity: 0.5 }), ...marks],
  })
  const centred = { 'text-anchor': 'middle' }
  const titles = [
    label(canvas, xTitle, left + innerWidth / 2, bottom + 22, centred),
    label(canvas, yTitle, -(bottom + 8) / 2, left - needed, {
      ...centred,
      transform: 'rotate(-90)',
    }),
  ]
  const height = bottom + 24 + lineCount(xTitle) * linePx
  return { nodes: [...panel.nodes, ...titles], width, height, left }
}
