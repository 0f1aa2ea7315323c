import { DOMParser } from 'linkedom'
import { type Figure, type FigureMarks, printTheme } from './figures/figure'

/** Characters that XML cannot contain, even escaped. */
const unwritable = /(?![\t\n\r])[\p{Cc}\p{Cs}\ufffe\uffff]/gu

/** Text that has been escaped, or that we wrote ourselves. */
export class Markup {
  constructor(readonly text: string) {}
}

type Fill = string | number | Markup | readonly Fill[]

function markupOf(fill: Fill): string {
  if (fill instanceof Markup) return fill.text
  if (typeof fill === 'object') return fill.map(markupOf).join('')
  return String(fill)
    .replace(unwritable, '\ufffd')
    .replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`)
}

/** A template tag that escapes every inserted value that is not already `Markup`. */
export function markup(parts: TemplateStringsArray, ...fills: Fill[]): Markup {
  return new Markup(String.raw({ raw: parts }, ...fills.map(markupOf)))
}

/** A figure for print, as XML that can stand alone or lie within HTML. */
export function svgOf(figure: Figure, marks: FigureMarks = {}): string {
  const parsed = new DOMParser().parseFromString('<svg/>', 'image/svg+xml')
  const svg = figure.render({
    document: parsed as unknown as Document,
    theme: printTheme,
    ...marks,
  })
  svg.setAttribute('xmlns', 'http://www.w3.org/2000/svg')
  // Coordinates need no more than a hundredth of a pixel, and are most of a figure's size.
  for (const path of Array.from(svg.querySelectorAll('path')))
    path.setAttribute('d', (path.getAttribute('d') ?? '').replace(/(\.\d\d)\d+/g, '$1'))
  return svg.outerHTML.replace(unwritable, '\ufffd')
}
