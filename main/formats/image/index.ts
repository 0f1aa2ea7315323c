import type { DicomSelection, StoredScan } from '../../contract/jobs/imaging'
import type { Series, Volume } from '../../engine/image/volume'
import { writeAtomically } from '../write-atomically'
import { deflate } from './file-bytes'
import { FileError } from './file-error'
import { isDicomSource, readImageFile } from './read-image-file'
import { encodeNifti } from './write-nifti'
import { encodeNrrd } from './write-nrrd'

/** The voxels and geometry, and all else that is ever taken from a header. */
export async function readScan(
  path: string,
  choice?: number | DicomSelection,
): Promise<{ series: Series } & Pick<StoredScan, 'tags' | 'identifiers'>> {
  if (typeof choice === 'object' || isDicomSource(path)) {
    const { header, ...series } = await (
      await import('../dicom/read-dicom')
    ).readDicom(path, choice)
    return { series, tags: header.tags, identifiers: header.identity.kinds }
  }
  if (choice) throw new FileError(path, 'only DICOM holds several images to choose from.')
  const { grid, frames, secondsPerFrame } = await readImageFile(path)
  return { series: { grid, frames, secondsPerFrame }, tags: {}, identifiers: [] }
}

/** Reads NIfTI, NRRD, MetaImage, or DICOM as a file or a folder. A 3D image has one frame. */
export async function readSeries(path: string): Promise<Series> {
  return (await readScan(path)).series
}

export async function readVolume(path: string): Promise<Volume> {
  const { grid, frames } = await readSeries(path)
  if (frames.length > 1) {
    throw new FileError(
      path,
      `this is a 4D image of ${frames.length} volumes, where a 3D image is needed. Take one out with "gyrus convert --volume N".`,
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
