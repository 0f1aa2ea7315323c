import type { ImagingJobs } from '../../contract/jobs/imaging'
import { sliceAxisOf } from '../../engine/image/orient'
import type { Volume } from '../../engine/image/volume'
import { readMiddleSlice } from '../../formats/dicom/read-dicom'
import { readSeries } from '../../formats/image'
import type { Job } from '../job'
import { slicePng } from '../viewing/slice-picture'

const sizePx = 256

async function firstFrame(path: string): Promise<Volume> {
  const { grid, frames } = await readSeries(path)
  return { grid, voxels: frames[0] }
}

/** A DICOM series is shown in its acquisition plane, so that only one slice has to be read. */
export const thumbnail: Job<ImagingJobs['imaging.thumbnail']> = async ({ path, dicom }) => {
  const image = await (dicom ? readMiddleSlice(path, dicom) : firstFrame(path))
  const acquiredPlane = (['coronal', 'sagittal'] as const).find(
    (plane) => sliceAxisOf(image.grid, plane) === 2,
  )
  const png = slicePng({ image, plane: (dicom && acquiredPlane) ?? 'axial', sizePx })
  return `data:image/png;base64,${Buffer.from(png).toString('base64')}`
}
