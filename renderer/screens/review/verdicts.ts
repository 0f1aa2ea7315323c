import type { ReviewRow, Verdict } from '../../../main/contract/viewing'
import type { Tone } from '../../components/data/badge'

const verdictBadges: Record<Verdict, [Tone, string]> = {
  accepted: ['success', 'Accepted'],
  mend: ['warning', 'To mend'],
  excluded: ['danger', 'Excluded'],
}

export function isFlagged({ findings }: ReviewRow): boolean {
  return findings.some(({ concern }) => concern >= 1)
}

export function badgeOf(row: ReviewRow): [Tone, string] | null {
  if (row.hasDraft) return ['warning', 'Unsaved edits']
  if (row.verdict) return verdictBadges[row.verdict]
  if (row.maskStatus === 'automatic') return ['accent', 'Automatic']
  return row.changed ? ['accent', 'Changed'] : null
}

export function byPredictedDice(a: ReviewRow, b: ReviewRow): number {
  return (a.predictedDice ?? 1) - (b.predictedDice ?? 1)
}

export const filters = {
  all: { label: 'All', keeps: () => true },
  open: { label: 'To review', keeps: ({ verdict }) => verdict === null || verdict === 'mend' },
  automatic: {
    label: 'Automatic',
    keeps: ({ maskStatus, exclusion }) => maskStatus === 'automatic' && exclusion === null,
  },
  flagged: { label: 'Flagged', keeps: isFlagged },
  excluded: { label: 'Excluded', keeps: ({ verdict }) => verdict === 'excluded' },
} satisfies Record<string, { label: string; keeps: (row: ReviewRow) => boolean }>
