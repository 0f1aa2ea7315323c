import { type Vec3, voxelCount } from '../../engine/image/volume'
import { FileError } from './file-error'

/** NIfTI-1 keeps a length in 16 signed bits. */
const longestAxis = 32_767
/** 512 x 512 x 2,048, or a 256 x 256 x 40 series of 200 time points. */
const maxVoxels = 2 ** 29
export const maxBytes = 2 ** 31 - 1

/**
 * Refuses an image whose header gives too large a size, before anything is allocated. Returns its
 * size in bytes.
 */
export function checkSize(path: string, size: Vec3, frames: number, bytesPerVoxel: number): number {
  const lengths = frames === 1 ? size : [...size, frames]
  const shape = lengths.join(' x ')
  if (!lengths.every((length) => Number.isInteger(length) && length > 0)) {
    throw new FileError(path, `the header gives an impossible size, ${shape}. Export it again.`)
  }
  const voxels = voxelCount({ size }) * frames
  const bytes = voxels * bytesPerVoxel
  if (voxels > maxVoxels || bytes > maxBytes || Math.max(...lengths) > longestAxis) {
    throw new FileError(
      path,
      `at ${shape} voxels it is past the limit of 2^29 voxels, 2 GiB, or 32,767 along an axis. Crop or split it.`,
    )
  }
  return bytes
}
