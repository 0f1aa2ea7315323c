/** A heading of the manual, with the text that runs up to the next heading. */
export interface Section {
  readonly heading: string
  /** What follows `#` in a link to the section, by GitHub's rule. */
  readonly anchor: string
  /** The Markdown below the heading. */
  readonly body: string
  /** 1 for the page's title. */
  readonly level: number
}

export interface Page {
  /** The path within `docs/`, such as `window/cohort.md`. */
  readonly path: string
  readonly title: string
  readonly sections: readonly Section[]
}

/** Where a link or a search result leads. With no anchor, that is the top of the page. */
export interface Place {
  readonly path: string
  readonly anchor?: string
}

/** The manual keeps commands under this heading, which Help shows folded. */
export function isAboutCommandLine({ heading }: Section): boolean {
  return heading === 'On the command line'
}

/** Markdown without its marks. A table's cells are parted by dots. */
export function plainText(markdown: string): string {
  return markdown
    .replace(/^(```.*|[ |:-]+)$/gm, '')
    .replace(/!\[[^\]]*\]\([^)]*\)/g, '')
    .replace(/\[([^\]]*)\]\([^)]*\)/g, '$1')
    .replace(/^\s*(-|\d+\.) |\*\*|`/gm, '')
    .replace(/(\s*(?<!\\)\|)+/g, ' ·')
    .replace(/\\([|*])/g, '$1')
    .replace(/\s+/g, ' ')
    .replace(/^[ ·]+|[ ·]+$/g, '')
}

export function readPage(path: string, markdown: string): Page {
  // Code blocks are matched too, so that a comment within one is not taken for a heading.
  const headings = [...markdown.matchAll(/^```[^]*?^```|^(#+) (.*)$/gm)].filter(
    ([, marks]) => marks,
  )
  const uses = new Map<string, number>()
  const sections = headings.map(({ 0: line, 1: marks, 2: text, index }, n): Section => {
    const heading = text.replaceAll('`', '')
    const slug = heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-')
    const earlier = uses.get(slug) ?? 0
    uses.set(slug, earlier + 1)
    return {
      heading,
      anchor: earlier === 0 ? slug : `${slug}-${earlier}`,
      body: markdown.slice(index + line.length, headings.at(n + 1)?.index),
      level: marks.length,
    }
  })
  return { path, title: sections[0].heading, sections }
}

/** Where a relative link on the page at `from` leads. A link that leaves `docs/` gives null. */
export function followLink(from: string, href: string): Place | null {
  const root = 'file:///docs/'
  const url = new URL(href, root + from)
  if (!url.href.startsWith(root)) return null
  const [path, anchor] = decodeURI(url.href.slice(root.length)).split('#')
  return { path, anchor }
}
