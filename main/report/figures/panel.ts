import * as Plot from '@observablehq/plot'
import { type Canvas, type Exhibit, type Figure, outOfDateMark, type Theme } from './figure'
import { fontFamily, fontPx, lineCount, linePx, textWidth, wrap } from './text'

const namespace = 'http://www.w3.org/2000/svg'

/** Two columns of a journal: 180 mm at 96 pixels an inch. */
export const fullWidth = 672
const border = 4

/** A part of a figure, drawn from its own top left corner. */
export interface Panel {
  readonly nodes: readonly Element[]
  readonly width: number
  readonly height: number
}

type Attributes = Readonly<Record<string, string | number | undefined>>

export function element(
  { document }: Canvas,
  name: string,
  attributes: Attributes,
  ...children: readonly (Node | string)[]
): Element {
  const node = document.createElementNS(namespace, name)
  for (const [key, value] of Object.entries(attributes))
    if (value !== undefined) node.setAttribute(key, String(value))
  node.append(...children)
  return node
}

/** Lines of text, with `y` at the top of the first. */
export function label(
  canvas: Canvas,
  text: string,
  x: number,
  y: number,
  style: Attributes = {},
): Element {
  const lines = text
    .split('\n')
    .map((line, n) => element(canvas, 'text', { x, y: y + n * linePx + fontPx - 1 }, line))
  return element(canvas, 'g', style, ...lines)
}

export function placed(canvas: Canvas, { nodes }: Panel, x: number, y: number): Element {
  return element(canvas, 'g', { transform: `translate(${x},${y})` }, ...nodes)
}

export function plot(
  canvas: Canvas,
  options: Plot.PlotOptions & { width: number; height: number },
): Panel {
  const svg = Plot.plot({ ...options, document: canvas.document, figure: false })
  const marks = Array.from(svg.children).filter(({ localName }) => localName !== 'style')
  const group = element(canvas, 'g', { 'text-anchor': 'middle' }, ...marks)
  // An SVG group has no ARIA role, so a screen reader cannot use its label.
  for (const named of Array.from(group.querySelectorAll('[aria-label]')))
    named.removeAttribute('aria-label')
  return { nodes: [group], width: options.width, height: options.height }
}

/** Panels in rows, each as wide as the widest. */
export function grid(canvas: Canvas, panels: readonly Panel[], columns: number, gap = 8): Panel {
  const step = Math.max(...panels.map(({ width }) => width))
  const nodes: Element[] = []
  let y = 0
  for (let first = 0; first < panels.length; first += columns) {
    const row = panels.slice(first, first + columns)
    nodes.push(...row.map((panel, n) => placed(canvas, panel, n * step, y)))
    y += Math.max(...row.map(({ height }) => height)) + gap
  }
  return { nodes, width: step * Math.min(columns, panels.length), height: y - gap }
}

export const stack = (canvas: Canvas, ...panels: Panel[]): Panel => grid(canvas, panels, 1, 4)

export function heading(canvas: Canvas, text: string, width: number, indent = 0): Panel {
  const lines = wrap(text, (width - indent) / 1.1)
  const nodes = [label(canvas, lines, indent, 0, { 'font-weight': 'bold' })]
  return { nodes, width, height: lineCount(lines) * linePx }
}

const columnsFor = (count: number): number => (count === 4 ? 2 : Math.min(3, count))

export const multipleWidth = (count: number): number =>
  Math.floor(fullWidth / Math.max(2, columnsFor(count)))

/** Small multiples, up to three in a row. */
export function multiples<Item>(
  canvas: Canvas,
  items: readonly Item[],
  draw: (item: Item, width: number) => Panel,
): Panel {
  const width = multipleWidth(items.length)
  return grid(
    canvas,
    items.map((item) => draw(item, width)),
    columnsFor(items.length),
  )
}

const dashes = [undefined, '6,3', '2,2', '8,2,2,2', '11,3', '4,4', '1,3']
const symbols = {
  circle: 'M-4,0a4,4 0 1 0 8,0a4,4 0 1 0 -8,0',
  triangle: 'M0,-5L4.5,3H-4.5Z',
  square: 'M-3.5,-3.5h7v7h-7Z',
  diamond: 'M0,-6L3.5,0L0,6L-3.5,0Z',
  cross: 'M-4.5,-1.5h3v-3h3v3h3v3h-3v3h-3v-3h-3Z',
}
const symbolNames = Object.keys(symbols) as (keyof typeof symbols)[]

export interface Look {
  readonly colour: string
  readonly dash?: string
  readonly symbol: keyof typeof symbols
}

export function lookOf({ series }: Theme, n: number): Look {
  return {
    colour: series[n % series.length],
    dash: dashes[n % dashes.length],
    symbol: symbolNames[n % symbolNames.length],
  }
}

export interface Key extends Look {
  readonly name: string
}

export function legend(
  canvas: Canvas,
  kind: 'line' | 'symbol' | 'swatch',
  keys: readonly Key[],
  width: number,
  indent = 0,
): Panel {
  const markWidth = kind === 'line' ? 25 : 14
  const nodes: Element[] = []
  let [x, y, rowHeight] = [indent, 0, 0]
  for (const { name, colour, dash, symbol } of keys) {
    const text = wrap(name, width - indent - markWidth)
    const needed = markWidth + textWidth(text)
    if (x > indent && x + needed > width) [x, y, rowHeight] = [indent, y + rowHeight, 0]
    const mark =
      kind === 'line'
        ? { d: 'M-5,0h21', stroke: colour, 'stroke-width': 1.8, 'stroke-dasharray': dash }
        : { d: kind === 'symbol' ? symbols[symbol] : 'M-5,-5h10v10h-10Z', fill: colour }
    nodes.push(
      element(canvas, 'path', { ...mark, transform: `translate(${x + 5},${y + 6})` }),
      label(canvas, text, x + markWidth, y),
    )
    x += needed + 14
    rowHeight = Math.max(rowHeight, lineCount(text) * linePx + 2)
  }
  return { nodes, width, height: y + rowHeight }
}

/** For a mark's `render` option: tags each shape with its sample's name. */
export function ofSamples(names: readonly string[]): Plot.RenderFunction {
  return (index, scales, values, dimensions, context, next) => {
    const group = next?.(index, scales, values, dimensions, context) ?? null
    Array.from(group?.children ?? []).forEach((shape, n) => {
      shape.setAttribute('data-patient', names[index[n]])
    })
    return group
  }
}

function markPanels(canvas: Canvas, width: number): Panel[] {
  const style = { 'text-anchor': 'end', fill: canvas.theme.muted }
  return [canvas.synthetic && 'Synthetic data', canvas.outOfDate && outOfDateMark].flatMap(
    (text) =>
      text ? { nodes: [label(canvas, text, width, 0, style)], width, height: linePx } : [],
  )
}

export function figure(exhibit: Exhibit, draw: (canvas: Canvas) => Panel): Figure {
  const render = (canvas: Canvas): SVGSVGElement => {
    const drawn = draw(canvas)
    const panel = stack(canvas, drawn, ...markPanels(canvas, drawn.width))
    const [width, height] = [panel.width, panel.height].map((size) => Math.ceil(size + 2 * border))
    const attributes = {
      width,
      height,
      viewBox: `0 0 ${width} ${height}`,
      role: 'img',
      'aria-label': exhibit.title,
      'font-family': fontFamily,
      'font-size': fontPx,
      color: canvas.theme.ink,
      fill: 'currentColor',
    }
    return element(
      canvas,
      'svg',
      attributes,
      placed(canvas, panel, border, border),
    ) as SVGSVGElement
  }
  return { ...exhibit, render }
}
