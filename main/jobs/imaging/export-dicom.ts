import { InputError } from '../../contract/errors'
import type { ImagingJobs, SourceCandidate } from '../../contract/jobs/imaging'
import { withCohortValues } from '../../engine/image/cohort-labels'
import { resampleNearest } from '../../engine/image/nearest'
import { placeSegmentation } from '../../engine/image/place'
import type { Voxels } from '../../engine/image/volume'
import { findImage } from '../../formats/dicom/read-dicom'
import { readScan, readSeries } from '../../formats/image'
import { readSegmentation } from '../../formats/segmentation'
import { writeDicomSegmentation } from '../../formats/segmentation/write-dicom-segmentation'
import type { Job } from '../job'

/** Two different scans of one head never correlate this strongly, even in one session. */
const minCorrelation = 0.9999

/**
 * Whether a stored scan was made from a series. A converter may have scaled its values, and its
 * face may have been set to zero.
 */
function isCopyOf(stored: Voxels, source: Voxels): boolean {
  let [count, sumA, sumB, squaresA, squaresB, products, isEqual] = [0, 0, 0, 0, 0, 0, true]
  for (let at = 0; at < stored.length; at++) {
    const a = stored[at]
    const b = source[at]
    if (a === 0 || Number.isNaN(a + b)) continue
    count++
    sumA += a
    sumB += b
    squaresA += a * a
    squaresB += b * b
    products += a * b
    isEqual &&= a === b
  }
  const spread = Math.sqrt((count * squaresA - sumA ** 2) * (count * squaresB - sumB ** 2))
  return count > 0 && (isEqual || count * products - sumA * sumB > minCorrelation * spread)
}

async function findSource(candidates: readonly SourceCandidate[]): Promise<SourceCandidate> {
  const copies: SourceCandidate[] = []
  for (const candidate of candidates) {
    if (copies.some(({ study }) => study === candidate.study)) continue
    const stored = await readSeries(candidate.storedPath)
    const { grid, frames } = (await readScan('The source series', candidate.dicom)).series
    if (
      isCopyOf(stored.frames[0], resampleNearest({ grid, voxels: frames[0] }, stored.grid).voxels)
    )
      copies.push(candidate)
  }
  if (copies.length === 1) return copies[0]
  throw new InputError(
    copies.length === 0
      ? 'The source folder has no DICOM series with the voxels of the scan that this mask was drawn on.'
      : "The source folder holds this exam's scan in several studies, so it is not known which the mask belongs to.",
    { action: 'Choose the folder that the scans were imported from', setting: 'sourcePath' },
  )
}

export const exportDicom: Job<ImagingJobs['imaging.exportDicom']> = async (request) => {
  const { volumePath, labels, cohortLabels, path, format, isAutomatic } = request
  const series = findImage('The source series', (await findSource(request.candidates)).dicom)
  const stored = withCohortValues({ ...(await readSegmentation(volumePath)), labels }, cohortLabels)
  const { segmentation, notes } = placeSegmentation(stored, series.grid)
  await writeDicomSegmentation(
    path,
    segmentation,
    series,
    format,
    isAutomatic ? 'AUTOMATIC' : 'SEMIAUTOMATIC',
  )
  return notes
}
