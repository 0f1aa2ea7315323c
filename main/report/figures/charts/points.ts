import * as Plot from '@observablehq/plot'
import { groupBy } from '../../../rules/group-by'
import { quantileOfSorted } from '../../../engine/statistics/descriptive'
import type { Canvas } from '../figure'
import { legend, lookOf, ofSamples, type Panel } from '../panel'
import { linePx, widest } from '../text'
import { type Axis, extent, framed, marginRight } from './axes'

/** A sample in a figure. `group` is an index into the figure's groups. */
export interface Marked {
  readonly name: string
  readonly patient: string
  readonly group: number
  readonly tip?: string
}

type Dot = Marked & { readonly x: number; readonly y: number }

const maxPrinted = 600

/** The caption's sentence for when there are too many samples to draw all. */
export const thinningNote = (count: number, most = maxPrinted): string =>
  count > most
    ? ` Only about ${most} are drawn, evenly from the lowest of each group to its highest.`
    : ''

/**
 * Keeps about `most` dots, chosen by rank within each group, so that row order cannot hide a group
 * or its extremes.
 */
function thinDots(all: readonly Dot[], most: number): Dot[] {
  const markAt = (rank: number): number => Math.floor((rank * most) / all.length)
  const finite = all.filter(({ x, y }) => Number.isFinite(x + y))
  const kept = new Set(
    [...groupBy(finite, ({ group }) => group).values()].flatMap((own) =>
      own
        .sort((a, b) => a.y - b.y)
        .filter((_, n) => markAt(n) > markAt(n - 1) || n === own.length - 1),
    ),
  )
  return finite.filter((dot) => kept.has(dot))
}

function dots({ theme }: Canvas, all: readonly Dot[], most: number): Plot.Markish {
  const data = thinDots(all, most)
  return Plot.dot(data, {
    x: 'x',
    y: 'y',
    r: data.length > 300 ? 2 : 3.3,
    fill: ({ group }: Dot) => lookOf(theme, group).colour,
    symbol: ({ group }: Dot) => lookOf(theme, group).symbol,
    fillOpacity: 0.8,
    title: ({ name, tip = name }: Dot) => tip,
    render: ofSamples(data.map(({ name }) => name)),
  })
}

export function groupLegend(canvas: Canvas, groups: readonly string[], width: number): Panel {
  const keys = groups.map((name, n) => ({ name, ...lookOf(canvas.theme, n) }))
  return legend(canvas, 'symbol', keys, width, 40)
}

export function scatterChart(
  canvas: Canvas,
  names: readonly [x: string, y: string],
  data: readonly Dot[],
  width: number,
  most = maxPrinted,
): Panel {
  const x = { label: names[0], domain: extent(data.map((dot) => dot.x)) }
  const y = { label: names[1], domain: extent(data.map((dot) => dot.y)) }
  return framed(canvas, { x, y, width, height: 0.72 * width }, [dots(canvas, data, most)])
}

const namesFit = (groups: readonly string[], width: number): boolean =>
  widest(groups) <= (width - 50 - marginRight) / groups.length

/** The key to the group numbers, for strip charts that are too narrow for the group names. */
export function stripKey(
  canvas: Canvas,
  groups: readonly string[],
  chartWidth: number,
  width: number,
): Panel[] {
  return namesFit(groups, chartWidth)
    ? []
    : [
        groupLegend(
          canvas,
          groups.map((name, n) => `${n + 1}: ${name}`),
          width,
        ),
      ]
}

/** Each group's values side by side, over their median and quartiles. */
export function stripChart(
  canvas: Canvas,
  { y, groups, width, title }: { y: Axis; groups: readonly string[]; width: number; title: string },
  data: readonly (Marked & { readonly value: number })[],
  most = maxPrinted,
): Panel {
  const golden = (Math.sqrt(5) - 1) / 2
  const spread = data.map((dot, n) => ({
    ...dot,
    x: dot.group + 0.5 * (((n * golden) % 1) - 0.5),
    y: dot.value,
  }))
  const boxes = groups.flatMap((_, group) => {
    const own = data.filter((dot) => dot.group === group && Number.isFinite(dot.value))
    const sorted = Float64Array.from(own, ({ value }) => value).sort()
    const [y1, y, y2] = [0.25, 0.5, 0.75].map((p) => quantileOfSorted(sorted, p))
    return own.length > 0 ? [{ x1: group - 0.34, x2: group + 0.34, y1, y, y2 }] : []
  })
  const named = namesFit(groups, width)
  const x = {
    label: title,
    domain: [-0.5, groups.length - 0.5] as const,
    ticks: groups.map((_, n) => n),
    format: (n: number) => (named ? groups[n] : String(n + 1)),
  }
  return framed(canvas, { x, y, width, height: Math.min(0.75 * width, 20 * linePx) }, [
    Plot.rect(boxes, { x1: 'x1', x2: 'x2', y1: 'y1', y2: 'y2', stroke: canvas.theme.muted }),
    dots(canvas, spread, most),
    Plot.ruleY(boxes, { x1: 'x1', x2: 'x2', y: 'y', strokeWidth: 2 }),
  ])
}
