import { sharesVoxels } from '../engine/image/place'
import { InputError } from '../contract/errors'
import type { SourceExam, SourceMask, SourceScan } from '../contract/preprocessing'

export { learnNyulScale } from '../engine/intensity/nyul-scale'
export { reversed } from '../engine/registration/route'

/** From the sequence that usually has the finest voxels and the clearest outline of the brain. */
const preferredReferences = ['t1ce', 't1', 'flair', 't2']

export function scanOf({ scans }: SourceExam, sequence: string): SourceScan {
  const scan = scans.find((candidate) => candidate.sequence === sequence)
  if (scan) return scan
  const present = scans.map((other) => other.sequence).join(', ') || 'none'
  throw new InputError(
    `There is no ${sequence} scan (the exam has: ${present}). Import it, or leave it out of the study.`,
  )
}

/** The scans that make the best references first. */
export function inOrderOfPreference<Scan extends { readonly sequence: string }>(
  scans: readonly Scan[],
): Scan[] {
  const preferred = preferredReferences.flatMap((name) =>
    scans.filter(({ sequence }) => sequence === name),
  )
  return [...new Set([...preferred, ...scans])]
}

function best(scans: readonly SourceScan[]): SourceScan | undefined {
  return inOrderOfPreference(scans.filter(({ frames }) => frames === 1)).at(0)
}

/**
 * The scans that a mask may have been drawn on: the scan that it names, or else those on the same
 * grid.
 */
export function scansUnderMask(exam: SourceExam, mask: SourceMask): SourceScan[] {
  if (mask.sequence) return [scanOf(exam, mask.sequence)]
  return exam.scans.filter(({ grid }) => sharesVoxels(mask.grid, grid))
}

/** The scan of another exam that is most like this one. */
export function counterpartOf({ sequence }: SourceScan, other: SourceExam): SourceScan | undefined {
  return other.scans.find((scan) => scan.sequence === sequence) ?? best(other.scans)
}

/** A study of a dynamic series alone, or of no scan, takes the scan under its segmentation as the reference. */
export function chooseReference(
  exam: SourceExam,
  sequences: readonly string[],
  named: string | undefined,
): SourceScan {
  if (named) return scanOf(exam, named)
  const asked = sequences.map((sequence) => scanOf(exam, sequence))
  if (exam.scans.length === 0) throw new InputError('The exam has no scan.')
  const underMask = exam.segmentation ? scansUnderMask(exam, exam.segmentation) : []
  return (
    best(asked) ??
    best(underMask) ??
    underMask.at(0) ??
    best(exam.scans) ??
    asked.at(0) ??
    exam.scans[0]
  )
}

/**
 * The scan that a mask was drawn on, whose transform it follows. If several have its grid, prefer
 * the reference.
 */
export function scanUnderMask(
  exam: SourceExam,
  mask: SourceMask,
  reference: SourceScan,
): SourceScan {
  const underMask = scansUnderMask(exam, mask)
  return underMask.includes(reference)
    ? reference
    : (best(underMask) ?? underMask.at(0) ?? reference)
}
