import type { Series, Volume } from '../../engine/image/volume'
import { writeAtomically } from '../write-atomically'
import { deflate } from './file-bytes'
import { FileError } from './file-error'
import { isDicomSource, readImageFile } from './read-image-file'
import { encodeNifti } from './write-nifti'
import { encodeNrrd } from './write-nrrd'

/** Reads NIfTI, NRRD, MetaImage, or DICOM as a file or a folder. A 3D image has one frame. */
export async function readSeries(path: string): Promise<Series> {
  const { grid, frames, secondsPerFrame } = isDicomSource(path)
    ? await (await import('../dicom/read-dicom')).readDicom(path)
    : await readImageFile(path)
  return { grid, frames, secondsPerFrame }
}

export async function readVolume(path: string): Promise<Volume> {
  const { grid, frames } = await readSeries(path)
  if (frames.length > 1) {
    throw new FileError(
      path,
      `this is a 4D image of ${frames.length} volumes, where a 3D image is needed. Give one volume of it.`,
    )
  }
  return { grid, voxels: frames[0] }
}

export async function writeSeries(path: string, series: Series): Promise<void> {
  if (/\.nrrd$/i.test(path)) return writeAtomically(path, encodeNrrd(series))
  if (/\.nii$/i.test(path)) return writeAtomically(path, encodeNifti(series))
  if (/\.nii\.gz$/i.test(path)) return writeAtomically(path, deflate(encodeNifti(series)))
  throw new FileError(
    path,
    'images are written as NIfTI or NRRD. End the name in .nii.gz, .nii or .nrrd.',
  )
}

export function writeVolume(path: string, { grid, voxels }: Volume): Promise<void> {
  return writeSeries(path, { grid, frames: [voxels], secondsPerFrame: null })
}
