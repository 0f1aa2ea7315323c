import type { ReportFacts } from '../../contract/report'
import type { Results } from '../../contract/results'

export const statuses = {
  done: '✓ Yes',
  partly: 'In part',
  lacking: 'No',
  inapplicable: 'Does not apply',
  author: 'Author',
} as const
export type Status = keyof typeof statuses

export interface Answer {
  readonly status: Status
  readonly text: string
}

/**
 * An item's number, our summary of its subject, and the run's answer. Without an answer, the author
 * must fill it in.
 */
export type Item = readonly [number: string, subject: string, answer?: Answer]

/**
 * Cites the tables and figures with these ids by number. Returns an empty string if the report has
 * none. An id that ends in `*` matches by prefix.
 */
export type Cite = (...ids: string[]) => string

/** The inputs for answering a checklist item. */
export interface Evidence {
  readonly results: Results
  readonly facts: ReportFacts
  readonly cite: Cite
}

/** Without evidence there is no answer, so an item is ticked only if the run has the result. */
const answer =
  (status: Status) =>
  (evidence: string | false, remark = ''): Answer | undefined =>
    evidence ? { status, text: `${evidence} ${remark}`.trim() } : undefined

export const done = answer('done')
export const partly = answer('partly')
export const lacking = answer('lacking')
export const inapplicable = answer('inapplicable')
export const forAuthor = answer('author')
