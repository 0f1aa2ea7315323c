import type { Exhibit, Figure } from './figures/figure'
import { cellText, type Table, usualPrintedRows } from './figures/tables/table'
import { Markup, markup, svgOf } from './markup'
import { stylesheet } from './stylesheet'

/** A string is a paragraph. */
export type Block =
  | string
  | { readonly subheading: string }
  | { readonly list: readonly string[] }
  | { readonly figure: Figure }
  | { readonly table: Table }

export interface Part {
  readonly heading: string
  readonly blocks: readonly Block[]
}

export interface ReportDocument {
  readonly title: string
  readonly subtitle: string
  /** Why its figures should not be quoted. These come before the other notices. */
  readonly outOfDate?: readonly string[]
  /** What a reader must know before any figure. */
  readonly notices: readonly string[]
  /** Marks each figure as one of synthetic data. */
  readonly synthetic?: boolean
  /** One with no blocks is left out. */
  readonly parts: readonly Part[]
}

/** Two figures narrower than this stand side by side. */
const narrowPx = 360
const policy = "default-src 'none'; img-src data:; font-src data:; style-src 'unsafe-inline'"

/** In the order of their numbers. */
export function exhibitsOf({ parts }: ReportDocument): { figures: Figure[]; tables: Table[] } {
  const blocks = parts.flatMap((part) => part.blocks).filter((block) => typeof block === 'object')
  return {
    figures: blocks.flatMap((block) => ('figure' in block ? block.figure : [])),
    tables: blocks.flatMap((block) => ('table' in block ? block.table : [])),
  }
}

function captionOf(name: string, { title, caption }: Exhibit): Markup {
  return markup`<b>${name}. ${title}.</b> ${caption}`
}

function tableMarkup(table: Table, number: number): Markup {
  const { id, columns, rows, printedRows = usualPrintedRows } = table
  const classes = columns.map(([, kind], n) => {
    if (kind !== 'text') return 'figures'
    const longWord = rows.some((row) => /\S{22}/.test(cellText(row[n], kind)))
    if (longWord) return ''
    return rows.every((row) => cellText(row[n], kind).length < 14) ? 'tight' : 'brief'
  })
  const head = columns.map(
    ([name], n) => markup`<th scope="col" class="${classes[n]}">${name}</th>`,
  )
  const body = rows.slice(0, printedRows).map((row) => {
    const cells = row.map(
      (cell, n) => markup`<td class="${classes[n]}">${cellText(cell, columns[n][1])}</td>`,
    )
    return markup`<tr>${cells}</tr>\n`
  })
  const rest =
    rows.length > printedRows
      ? ` The first ${printedRows} of ${rows.length} rows; the exported table has them all.`
      : ''
  return markup`<table id="table-${id}" class="${rows.length < 16 ? 'short' : ''}">
<caption>${captionOf(`Table ${number}`, table)}${rest}</caption>
<thead><tr>${head}</tr></thead><tbody>${body}</tbody></table>\n`
}

/** One file that loads nothing and runs nothing. `fontsFor` gives the CSS of the fonts that a text needs. */
export function documentHtml(report: ReportDocument, fontsFor: (text: string) => string): string {
  const { title, subtitle, outOfDate = [], notices } = report
  const { figures, tables } = exhibitsOf(report)
  const blockMarkup = (block: Block): Markup => {
    if (typeof block === 'string') return markup`<p>${block}</p>\n`
    if ('subheading' in block) return markup`<h3>${block.subheading}</h3>\n`
    if ('list' in block)
      return markup`<ul>${block.list.map((item) => markup`<li>${item}</li>`)}</ul>\n`
    if ('table' in block) return tableMarkup(block.table, tables.indexOf(block.table) + 1)
    const { figure } = block
    const caption = captionOf(`Figure ${figures.indexOf(figure) + 1}`, figure)
    const svg = svgOf(figure, { synthetic: report.synthetic })
    const narrow = Number(/viewBox="0 0 (\d+)/.exec(svg)?.[1]) < narrowPx
    return markup`<figure id="figure-${figure.id}" class="${narrow ? 'narrow' : ''}">${new Markup(svg)}<figcaption>${caption}</figcaption></figure>\n`
  }
  const parts = report.parts.filter(({ blocks }) => blocks.length > 0)
  const body = markup`<header><h1>${title}</h1><p>${subtitle}</p></header>
${[...outOfDate, ...notices].map((notice) => markup`<p class="notice">${notice}</p>\n`)}
<nav>${parts.map(({ heading }, n) => markup`<a href="#part-${n + 1}">${n + 1}. ${heading}</a> `)}</nav>
<main>${parts.map(({ heading, blocks }, n) => markup`<h2 id="part-${n + 1}">${n + 1}. ${heading}</h2>\n${blocks.map(blockMarkup)}`)}</main>`
  return markup`<!doctype html>
<html lang="en-GB"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style>${new Markup(fontsFor(body.text) + stylesheet)}</style></head>
<body>${body}</body></html>\n`.text
}
