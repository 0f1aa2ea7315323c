import type { Canvas } from '../figure'
import { element, fullWidth, label, type Panel } from '../panel'
import { lineCount, linePx, textWidth, wrap } from '../text'

export interface Tick {
  /** From 0 at the left end of the longest ruler to 1 at its right end. */
  readonly at: number
  readonly text: string
  /**
   * If there is no room above the ruler, a needed tick's text goes below it. Other ticks' text is
   * left out.
   */
  readonly isNeeded?: boolean
}

export interface Ruler {
  readonly name: string
  /** In order of priority for label space. */
  readonly ticks: readonly Tick[]
  /** By default, from its first tick to its last. */
  readonly span?: readonly [number, number]
  readonly isBold?: boolean
  /** Unlabelled ticks. */
  readonly minor?: readonly number[]
}

const nameWidth = 190
const left = nameWidth + 28
export const rulerWidth = fullWidth - left - 24
const tickPx = 4
const gapPx = 5

const xOf = (at: number): number => left + at * rulerWidth

/** Lane 0 is above the ruler, and the others are below it, one under another. */
function inLanes(ticks: readonly Tick[]): (Tick & { lane: number; x: number })[] {
  const placed: (Tick & { lane: number; x: number })[] = []
  for (const tick of ticks) {
    const half = textWidth(tick.text) / 2
    // A long level name is moved inwards, so that it does not cross the ruler's name or the edge.
    const x = Math.min(Math.max(xOf(tick.at), nameWidth + gapPx + half), fullWidth - half)
    const isTaken = (lane: number): boolean =>
      placed.some(
        (other) =>
          other.lane === lane && Math.abs(other.x - x) < half + textWidth(other.text) / 2 + gapPx,
      )
    let lane = 0
    while (tick.isNeeded && isTaken(lane)) lane++
    if (!isTaken(lane)) placed.push({ ...tick, lane, x })
  }
  return placed
}

/** A named horizontal scale, as wide as a figure. */
export function rulerPanel(
  canvas: Canvas,
  { name, ticks, span, isBold, minor = [] }: Ruler,
): Panel {
  const placed = inLanes(ticks)
  const title = wrap(name, nameWidth, 3)
  const y = Math.max(linePx + tickPx, (lineCount(title) * linePx) / 2)
  const places = span ?? ticks.map(({ at }) => at)
  const strokes = [
    `M${xOf(Math.min(...places))},${y}H${xOf(Math.max(...places))}`,
    ...placed.map(({ at, lane }) => `M${xOf(at)},${y}v${lane === 0 ? -tickPx : tickPx}`),
    ...minor.map((at) => `M${xOf(at)},${y}v${-tickPx / 2}`),
  ]
  const textTop = (lane: number): number =>
    lane === 0 ? y - tickPx - linePx : y + tickPx + (lane - 1) * linePx
  const nodes = [
    label(canvas, title, 0, y - (lineCount(title) * linePx) / 2, {
      'font-weight': isBold ? 'bold' : undefined,
    }),
    element(canvas, 'path', {
      d: strokes.join(''),
      stroke: canvas.theme.ink,
      'stroke-linecap': 'square',
      fill: 'none',
    }),
    ...placed.map(({ text, x, lane }) =>
      label(canvas, text, x, textTop(lane), { 'text-anchor': 'middle' }),
    ),
  ]
  const lanesBelow = Math.max(0, ...placed.map(({ lane }) => lane))
  const below = Math.max(tickPx + lanesBelow * linePx, (lineCount(title) * linePx) / 2)
  return { nodes, width: fullWidth, height: y + below }
}
