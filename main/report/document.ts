import type { Exhibit, Figure } from './figures/figure'
import { cellText, type Table, usualPrintedRows } from './figures/tables/table'
import { Markup, markup, svgOf } from './markup'
import { stylesheet } from './stylesheet'

/** A string is a paragraph. */
export type Block =
  | string
  | { readonly subheading: string }
  | { readonly verdict: string }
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
  /** Why the report is out of date. These are shown before the other notices. */
  readonly outOfDate?: readonly string[]
  /** What a reader must know before any figure. */
  readonly notices: readonly string[]
  /** Marks each figure as one of synthetic data. */
  readonly synthetic?: boolean
  /** Fills the first page, with the title and the contents. Its figure shrinks to fit. */
  readonly firstPage?: readonly Block[]
  /** A part with no blocks is left out. */
  readonly parts: readonly Part[]
}

/** A longer table may continue on the next page, so that it leaves no gap before it. */
const maxUnbrokenRows = 6
/** Two figures narrower than this stand side by side. */
const narrowPx = 360
const policy = "default-src 'none'; img-src data:; font-src data:; style-src 'unsafe-inline'"

/** The report's figures and tables, in numbering order. */
export function exhibitsOf({ firstPage = [], parts }: ReportDocument): {
  figures: Figure[]
  tables: Table[]
} {
  const blocks = [...firstPage, ...parts.flatMap((part) => part.blocks)].filter(
    (block) => typeof block === 'object',
  )
  return {
    figures: blocks.flatMap((block) => ('figure' in block ? block.figure : [])),
    tables: blocks.flatMap((block) => ('table' in block ? block.table : [])),
  }
}

/** Applies `reword` to a block's prose. Drawings and table cells are not changed. */
export function reworded(block: Block, reword: (text: string) => string): Block {
  if (typeof block === 'string') return reword(block)
  if ('verdict' in block) return { verdict: reword(block.verdict) }
  if ('list' in block) return { list: block.list.map(reword) }
  return 'figure' in block
    ? { figure: { ...block.figure, caption: reword(block.figure.caption) } }
    : block
}

interface FirstPage {
  readonly question: string
  readonly verdict: string
  readonly explanation: string
  readonly figure: Figure
  /** The most important first. The Limits section must list them all. */
  readonly cautions: readonly string[]
}

const maxCautions = 5

export function firstPageBlocks({
  question,
  verdict,
  explanation,
  figure,
  cautions,
}: FirstPage): Block[] {
  const list =
    cautions.length > maxCautions
      ? [
          ...cautions.slice(0, maxCautions - 1),
          `The section Limits has ${cautions.length - maxCautions + 1} more cautions.`,
        ]
      : cautions
  return [
    { subheading: 'Question' },
    question,
    { subheading: 'Answer' },
    { verdict },
    explanation,
    { figure },
    ...(list.length > 0 ? [{ subheading: 'Cautions' }, { list }] : []),
  ]
}

function captionOf(name: string, { title, caption }: Exhibit): Markup {
  return markup`<b>${name}. ${title}.</b> ${caption}`
}

function tableMarkup(table: Table, number: number): Markup {
  const { id, columns, rows, footnote, printedRows = usualPrintedRows } = table
  const classes = columns.map(([, kind], n) => {
    if (kind !== 'text') return 'figures'
    const longWord = rows.some((row) => /\S{22}/.test(cellText(row[n], kind)))
    if (longWord) return ''
    return rows.every((row) => cellText(row[n], kind).length < 15) ? 'tight' : 'brief'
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
  return markup`<table id="table-${id}" class="${rows.length <= maxUnbrokenRows ? 'short' : ''}">
<caption>${captionOf(`Table ${number}`, table)}${rest}</caption>
<thead><tr>${head}</tr></thead><tbody>${body}</tbody></table>
${footnote ? markup`<p class="footnote">${footnote}</p>\n` : ''}`
}

/** Puts each pair of narrow figures in a separate row, because a page cannot break inside a row. */
function inRows(
  items: readonly { readonly html: Markup; readonly isNarrow?: boolean }[],
): Markup[] {
  const rows: Markup[] = []
  for (let n = 0; n < items.length; n++) {
    const isPair = items[n].isNarrow && items.at(n + 1)?.isNarrow
    rows.push(
      isPair ? markup`<div class="pair">${items[n].html}${items[++n].html}</div>\n` : items[n].html,
    )
  }
  return rows
}

function textMarkup(block: Exclude<Block, { figure: Figure } | { table: Table }>): Markup {
  if (typeof block === 'string') return markup`<p>${block}</p>\n`
  if ('subheading' in block) return markup`<h3>${block.subheading}</h3>\n`
  if ('list' in block)
    return markup`<ul>${block.list.map((item) => markup`<li>${item}</li>`)}</ul>\n`
  const [conclusion, ...rest] = block.verdict.split(/(?<=\.)(?= [A-Z])/)
  return markup`<p><b>${conclusion}</b>${rest}</p>\n`
}

/**
 * A self-contained HTML file with no scripts. `fontsFor` returns the CSS of the fonts that a text
 * needs.
 */
export function documentHtml(report: ReportDocument, fontsFor: (text: string) => string): string {
  const { title, subtitle, outOfDate = [], notices, firstPage } = report
  const { figures, tables } = exhibitsOf(report)
  const drawn = (figure: Figure): { html: Markup; isNarrow: boolean } => {
    const caption = captionOf(`Figure ${figures.indexOf(figure) + 1}`, figure)
    const svg = svgOf(figure, { synthetic: report.synthetic })
    return {
      html: markup`<figure id="figure-${figure.id}">${new Markup(svg)}<figcaption>${caption}</figcaption></figure>\n`,
      isNarrow: Number(/viewBox="0 0 (\d+)/.exec(svg)?.[1]) < narrowPx,
    }
  }
  const blocksMarkup = (blocks: readonly Block[]): Markup[] =>
    inRows(
      blocks.map((block) => {
        if (typeof block === 'object' && 'figure' in block) return drawn(block.figure)
        if (typeof block === 'object' && 'table' in block)
          return { html: tableMarkup(block.table, tables.indexOf(block.table) + 1) }
        return { html: textMarkup(block) }
      }),
    )
  const parts = report.parts.filter(({ blocks }) => blocks.length > 0)
  const body = markup`<header class="${firstPage ? 'first-page' : ''}"><h1>${title}</h1><p class="subtitle">${subtitle}</p>
${[...outOfDate, ...notices].map((notice) => markup`<p class="notice">${notice}</p>\n`)}
${blocksMarkup(firstPage ?? [])}
<nav>${parts.map(({ heading }, n) => markup`<a href="#part-${n + 1}">${n + 1}. ${heading}</a> `)}</nav></header>
<main>${parts.map(({ heading, blocks }, n) => markup`<h2 id="part-${n + 1}">${n + 1}. ${heading}</h2>\n${blocksMarkup(blocks)}`)}</main>`
  return markup`<!doctype html>
<html lang="en-GB"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style>${new Markup(fontsFor(body.text) + stylesheet)}</style></head>
<body>${body}</body></html>\n`.text
}
