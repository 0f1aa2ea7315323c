import { join } from 'node:path'

/** The sequences of each shipped glioma segmenter, in order of preference. */
export const shippedSequences: readonly (readonly string[])[] = [
  ['flair', 't1ce'],
  ['t1ce'],
  ['flair'],
]

/** The best shipped segmenter for an exam's sequences, or null where none suits them. */
export function shippedSegmenterPath(
  resourcesPath: string,
  available: readonly string[],
): string | null {
  const sequences = shippedSequences.find((sequenceSet) =>
    sequenceSet.every((name) => available.includes(name)),
  )
  return sequences
    ? join(resourcesPath, 'segmenters', `glioma-${sequences.join('-')}.gyrus-segmenter`)
    : null
}
