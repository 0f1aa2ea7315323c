import type { Exam, MaskStatus, StoredSegmentation } from '../contract/cohort'
import { unnamedReader } from '../contract/mask-comparison'
import type { MaskCounts } from '../contract/segmenting'

export function countMasks(masks: readonly StoredSegmentation[]): MaskCounts {
  const count = (status: MaskStatus): number =>
    masks.filter((mask) => maskStatus(mask) === status).length
  const makers = masks.flatMap(({ summary }) => summary.segmenter ?? [])
  const uses = (id: string): number => makers.filter((other) => other === id).length
  return {
    manual: count('manual'),
    automatic: count('automatic'),
    accepted: count('accepted'),
    edited: count('edited'),
    segmenters: [...new Set(makers)].sort((a, b) => uses(b) - uses(a)),
  }
}

/** Null where no segmenter had a hand in any mask. */
export function maskCountsText(counts: MaskCounts): string | null {
  const { manual, automatic, accepted, edited, segmenters } = counts
  const made = automatic + accepted + edited
  if (made === 0) return null
  return (
    `Of ${made + manual} masks, ${made} came from the segmenter ${segmenters.join(' and ')} and are model-labelled: ` +
    `${automatic} automatic and not reviewed, ${accepted} accepted by a person as they were, and ${edited} edited.` +
    (manual > 0 ? ` The other ${manual} were supplied or drawn.` : '')
  )
}

/**
 * The masks that a study may measure, the main one first. With a reader named, that is theirs.
 * A segmenter's second opinion that nobody has reviewed is left out.
 */
export function masksToMeasure({ segmentations }: Exam, reader?: string): StoredSegmentation[] {
  const main = segmentations.find(
    (mask) => !reader || (mask.reader || unnamedReader).toLowerCase() === reader.toLowerCase(),
  )
  const others = segmentations.filter((mask) => mask !== main && maskStatus(mask) !== 'automatic')
  return main ? [main, ...others] : []
}

export function maskStatus({ origin, accepted, summary }: StoredSegmentation): MaskStatus {
  if (origin === 'automatic') return accepted ? 'accepted' : 'automatic'
  return summary.segmenter === undefined ? 'manual' : 'edited'
}
