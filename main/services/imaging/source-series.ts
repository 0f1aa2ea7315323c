import type { Exam, StoredSegmentation } from '../../contract/cohort'
import { InputError } from '../../contract/errors'
import type { FoundImage } from '../../contract/folder'
import type { SourceCandidate } from '../../contract/jobs/imaging'
import { coversSameVoxels, sharesVoxels } from '../../rules/labels'
import type { Context } from '../context'
import { studyKeyTag } from '../import/read-images'

export async function sourceImages(
  context: Context,
  path?: string,
): Promise<readonly FoundImage[]> {
  if (!path) {
    throw new InputError(
      'A DICOM mask must refer to the series that it was drawn on, and a workspace keeps nothing that identifies it.',
      { action: 'Choose the folder that holds the DICOM series', setting: 'sourcePath' },
    )
  }
  const { images } = await context.run('imaging.scanFolder', { path }, (done, total) => {
    context.progress('Reading headers', done, total)
  })
  return images
}

/**
 * The DICOM series with the same grid as a mask's scan. Gyrus stores no series identifier, so the
 * job that writes the mask compares voxels to find the right series.
 */
export function sourceCandidates(
  context: Context,
  images: readonly FoundImage[],
  { scans }: Exam,
  mask: StoredSegmentation,
): SourceCandidate[] {
  const named = scans.filter(({ sequence }) => sequence === mask.sequence)
  const under = scans.filter(({ summary }) => sharesVoxels(mask.summary.grid, summary.grid))
  const drawnOn = [named, under].find(({ length }) => length > 0) ?? scans
  // Prefer the enhanced scan, where a radiologist expects to see a tumour's outline.
  const isEnhanced = ({ sequence }: (typeof scans)[number]): number => Number(sequence === 't1ce')
  return drawnOn
    .toSorted((a, b) => isEnhanced(b) - isEnhanced(a))
    .flatMap(({ key, summary, tags }) => {
      const alike = images.filter(
        ({ grid, problem }) => grid && !problem && coversSameVoxels(grid, summary.grid),
      )
      const ofStudy = alike.filter(({ exam }) => exam.studyKey === tags[studyKeyTag])
      return (ofStudy.length > 0 ? ofStudy : alike).flatMap(({ dicom, patient, exam }) =>
        dicom
          ? [
              {
                dicom,
                study: `${patient.id} ${exam.studyKey}`,
                storedPath: context.workspace().volumePath(key),
              },
            ]
          : [],
      )
    })
}
