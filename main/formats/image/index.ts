import type { DicomSelection } from '../../contract/images'
import type { StoredScan } from '../../contract/jobs/imaging'
import type { ImageGeometry } from '../../engine/image/mask-grid'
import type { Series, Volume } from '../../engine/image/volume'
import { writeAtomically } from '../write-atomically'
import { deflate } from './file-bytes'
import { FileError } from './file-error'
import { isWorkspaceVolume } from './header-seal'
import { isDicomSource, readImageFile } from './read-image-file'
import { seriesBytes } from './voxel-bytes'
import { niftiHeader } from './write-nifti'
import { encodeNrrd } from './write-nrrd'

/** A scan, with everything that Gyrus keeps from its header. */
export interface Scan extends Pick<StoredScan, 'tags' | 'identifiers'> {
  readonly series: Series
  readonly geometry: ImageGeometry
  /** Notes for the user on how the file was read. */
  readonly notes: readonly string[]
}

export async function readScan(path: string, choice?: number | DicomSelection): Promise<Scan> {
  const isDicom = typeof choice === 'object' || isDicomSource(path)
  if (choice && !isDicom)
    throw new FileError(path, 'only DICOM holds several images to choose from.')
  const dicom = isDicom ? await (await import('../dicom/read-dicom')).readDicom(path, choice) : null
  const {
    grid,
    frames,
    secondsPerFrame,
    forms,
    acquiredSlices,
    notes = [],
  } = dicom ?? (await readImageFile(path))
  return {
    series: { grid, frames, secondsPerFrame },
    geometry: { grid, forms, acquiredSlices },
    notes,
    tags: dicom?.header.tags ?? {},
    identifiers: dicom?.header.identity.kinds ?? [],
  }
}

/** Reads NIfTI, NRRD, MetaImage, or DICOM as a file or a folder. A 3D image has one frame. */
export async function readSeries(path: string): Promise<Series> {
  return (await readScan(path)).series
}

export interface Image extends Pick<Scan, 'geometry' | 'notes'> {
  readonly image: Volume
}

/** The 3D image of the scan that was read from `path`. Its notes begin with that path. */
export function imageOf(path: string, { series: { grid, frames }, geometry, notes }: Scan): Image {
  if (frames.length > 1) {
    throw new FileError(
      path,
      `this is a 4D image of ${frames.length} volumes, where a 3D image is needed.`,
      { action: 'Take one out', setting: 'volume', example: 'N', call: 'imaging.convert' },
    )
  }
  return {
    image: { grid, voxels: frames[0] },
    geometry,
    notes: notes.map((note) => `${path}: ${note}`),
  }
}

/** Reads a user's 3D image, with the geometry that `readMaskOf` needs. */
export async function readImage(path: string): Promise<Image> {
  return imageOf(path, await readScan(path))
}

export async function readVolume(path: string): Promise<Volume> {
  return (await readImage(path)).image
}

export async function writeSeries(path: string, series: Series): Promise<void> {
  if (/\.nrrd$/i.test(path))
    return writeAtomically(path, encodeNrrd(series, isWorkspaceVolume(path) ? 'speed' : 'size'))
  if (/\.nii$/i.test(path)) return writeAtomically(path, [niftiHeader(series), seriesBytes(series)])
  if (/\.nii\.gz$/i.test(path))
    return writeAtomically(path, deflate(seriesBytes(series), 'size', niftiHeader(series)))
  throw new FileError(
    path,
    'images are written as NIfTI or NRRD. End the name in .nii.gz, .nii or .nrrd.',
  )
}

export function writeVolume(path: string, { grid, voxels }: Volume): Promise<void> {
  return writeSeries(path, { grid, frames: [voxels], secondsPerFrame: null })
}
