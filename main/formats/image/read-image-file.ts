import { basename } from 'node:path'
import { isFolder, readBytes } from './file-bytes'
import { FileError, truncated } from './file-error'
import type { ImageFile, ImageHeader } from './image-file'
import { isNrrd, maxHeaderBytes, parseNrrdHeader } from './nrrd-header'
import { isMetaImage, parseMetaHeader, readMetaImage } from './read-metaimage'
import { isNifti, parseNiftiHeader, readNifti } from './read-nifti'
import { readNrrd } from './read-nrrd'

export const imageExtension = /(\.seg)?\.(nii|nii\.gz|nrrd|nhdr|mha|mhd)$/i

/**
 * Recognises DICOM by its extension or its first bytes. A file without the standard preamble begins
 * with an element of group 2 or 8.
 */
export function isDicomFile(path: string): boolean {
  if (/\.(dcm|ima)$/i.test(path)) return true
  const start = readBytes(path, 132)
  const lacksPreamble =
    (start[0] === 2 || start[0] === 8) && start[1] === 0 && start[2] < 32 && start[3] === 0
  // A failed copy can leave a slice file that ends within its preamble.
  const isStub =
    start.length < 132 &&
    /^[^.]*\d$|\.\d+$/.test(basename(path)) &&
    !start.subarray(0, 128).some(Boolean)
  return lacksPreamble || isStub || start.toString('latin1', 128, 132) === 'DICM'
}

/** Whether a path needs the DICOM readers, which are loaded only if so. */
export function isDicomSource(path: string): boolean {
  return isFolder(path) || isDicomFile(path)
}

function unknownFormat(path: string): FileError {
  if (imageExtension.test(path)) return truncated(path)
  return new FileError(
    path,
    'this is not NIfTI (.nii, .nii.gz), NRRD, MetaImage or DICOM. Save it in one of those formats.',
  )
}

const usualHeaderBytes = 1 << 16

/** Enough of a file for its header, and the first bytes after it. */
function readStart(path: string): Buffer {
  const start = readBytes(path, usualHeaderBytes)
  // The blank line that ends an NRRD header comes late if there are many segments.
  const isLong = isNrrd(start) && !start.subarray(0, usualHeaderBytes / 2).includes('\n\n')
  return isLong ? readBytes(path, maxHeaderBytes) : start
}

/** NIfTI, NRRD or MetaImage. */
export async function readImageFile(path: string): Promise<ImageFile> {
  const start = readStart(path)
  if (isNrrd(start)) return readNrrd(path, start)
  if (isMetaImage(path)) return readMetaImage(path, start)
  if (isNifti(start)) return readNifti(path, start)
  throw unknownFormat(path)
}

export function readImageHeader(path: string): ImageHeader {
  const start = readStart(path)
  if (isNrrd(start)) return parseNrrdHeader(path, start)
  if (isMetaImage(path)) return parseMetaHeader(path, start)
  if (isNifti(start)) return parseNiftiHeader(path, start)
  throw unknownFormat(path)
}
