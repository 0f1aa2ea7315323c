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

/** An item's number, its subject in our words, and what the run says of it. With no answer, it is the author's. */
export type Item = readonly [number: string, subject: string, answer?: Answer]

/**
 * Names the report's tables and figures with these ids by their numbers, and is empty if it has
 * none of them. An id that ends in `*` stands for all that begin so.
 */
export type Cite = (...ids: string[]) => string

/** All that an answer may rest on. */
export interface Evidence {
  readonly results: Results
  readonly facts: ReportFacts
  readonly cite: Cite
}

/** With nothing to point at, there is no answer. So an item is ticked only if the run has the result. */
const answer =
  (status: Status) =>
  (evidence: string | false, remark = ''): Answer | undefined =>
    evidence ? { status, text: `${evidence} ${remark}`.trim() } : undefined

export const done = answer('done')
export const partly = answer('partly')
export const lacking = answer('lacking')
export const inapplicable = answer('inapplicable')
export const forAuthor = answer('author')
