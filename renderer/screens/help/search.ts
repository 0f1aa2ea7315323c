import { isAboutCommandLine, type Page, plainText, type Section } from './sections'

export interface SearchResult {
  readonly page: Page
  readonly section: Section
  /** A short passage of the section, where most of the searched words stand together. */
  readonly snippet: string
}

const maxResults = 30
const snippetLength = 130

const commonWords = new Set(
  'a an and are can do does for from how i in is it my of on or the to what when where why with'.split(
    ' ',
  ),
)

/** Matches a word from its start, with any ending, in British or American spelling. */
function patternOf(word: string): string {
  if (word.length <= 2) return word + '(?![\\p{L}\\p{N}])'
  return word
    .replace(/(?<=.{4})(ation|ion|ing|ed|es|e|s)$/, '')
    .replace(/(?<=..)ou?r/, 'ou?r')
    .replace(/(?<=[iy])[sz]/, '[sz]')
    .replace(/^o?edem/, 'o?edem')
    .replace(/^gr[ae]y/, 'gr[ae]y')
    .concat('\\p{L}*')
}

/** A pattern for each word of the query that is worth looking for. */
export function wordPatterns(query: string): RegExp[] {
  const words = [...new Set(query.toLowerCase().match(/[\p{L}\p{N}]+/gu))]
  const rare = words.filter((word) => !commonWords.has(word))
  return (rare.length > 0 ? rare : words).map(
    (word) => new RegExp(`(?<![\\p{L}\\p{N}])${patternOf(word)}`, 'giu'),
  )
}

function countIn(text: string, pattern: RegExp): number {
  return text.match(pattern)?.length ?? 0
}

function snippetOf(text: string, patterns: readonly RegExp[]): string {
  const passages = patterns
    .flatMap((pattern) => [...text.matchAll(pattern)].map(({ index }) => index))
    .sort((a, b) => a - b)
    .map((index) => (index < 40 ? 0 : text.indexOf(' ', index - 40) + 1))
    .map((start) => {
      const passage = text.slice(start, start + snippetLength)
      return { start, words: patterns.filter((pattern) => countIn(passage, pattern) > 0).length }
    })
  const start = passages.sort((a, b) => b.words - a.words).at(0)?.start ?? 0
  const rest = text.slice(start)
  const passage =
    rest.length > snippetLength ? rest.slice(0, snippetLength).replace(/ \S*$/, ' …') : rest
  return start > 0 ? `… ${passage}` : passage
}

/** Help is read in the window, so the pages about the window come before the reference. */
function importance(page: Page, section: Section): number {
  if (isAboutCommandLine(section)) return 0.5
  return /^(tasks|window)\//.test(page.path) ? 1.5 : 1
}

/** Prepares a search of the pages. It gives the sections that hold most of the words, best first. */
export function searchOver(pages: readonly Page[]): (query: string) => SearchResult[] {
  const entries = pages.flatMap((page) =>
    page.sections.map((section) => ({ page, section, text: plainText(section.body) })),
  )
  return (query) => {
    const patterns = wordPatterns(query)
    const scored = entries.map((entry) => {
      const { page, section, text } = entry
      const scores = patterns.map(
        (pattern) =>
          3 * Math.sign(countIn(section.heading, pattern)) +
          Math.sign(countIn(page.title, pattern)) +
          Math.log1p(countIn(text, pattern)),
      )
      return {
        ...entry,
        words: scores.filter((score) => score > 0).length,
        score: importance(page, section) * scores.reduce((sum, score) => sum + score, 0),
      }
    })
    const maxWords = Math.max(1, ...scored.map(({ words }) => words))
    return scored
      .filter(({ words }) => words === maxWords)
      .sort((a, b) => b.score - a.score)
      .slice(0, maxResults)
      .map(({ page, section, text }) => ({ page, section, snippet: snippetOf(text, patterns) }))
  }
}
