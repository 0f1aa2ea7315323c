import { allocateLike, voxelCount, type Voxels } from '../../engine/image/volume'
import { readBytes } from './file-bytes'
import { checkSeal } from './header-seal'
import type { ImageFile } from './image-file'
import { inflate } from './inflate'
import { type NrrdHeader, parseNrrdHeader } from './nrrd-header'
import { readWithItk } from './read-with-itk'
import { splitFrames, toVoxels } from './voxel-bytes'

function separate(voxels: Voxels, frameCount: number): Voxels[] {
  return Array.from({ length: frameCount }, (_, t) => {
    const frame = allocateLike(voxels, voxels.length / frameCount)
    for (let i = 0; i < frame.length; i++) frame[i] = voxels[i * frameCount + t]
    return frame
  })
}

/** The voxels, where they follow the header as raw or gzipped bytes, which is how tools save them. */
async function attachedVoxels(path: string, header: NrrdHeader): Promise<Voxels | undefined> {
  const { fields, type, grid, frameCount, dataOffset, dataBytes } = header
  const encoding = fields.get('encoding') ?? ''
  const isElsewhere = ['data file', 'byte skip', 'line skip'].some((name) => fields.has(name))
  if (isElsewhere || !['raw', 'gz', 'gzip'].includes(encoding)) return undefined
  const bytes =
    encoding === 'raw'
      ? readBytes(path).subarray(dataOffset)
      : await inflate(path, dataOffset, dataBytes)
  return toVoxels(path, bytes, type, voxelCount(grid) * frameCount, fields.get('endian') === 'big')
}

/** `start` holds the header, and the first bytes after it. */
export async function readNrrd(path: string, start: Buffer): Promise<ImageFile> {
  const header = parseNrrdHeader(path, start)
  const { grid, frameCount, secondsPerFrame, pairs, dataOffset } = header
  checkSeal(path, start.subarray(0, dataOffset), start.subarray(dataOffset))
  const attached = await attachedVoxels(path, header)
  if (!attached) {
    const { voxels, components } = await readWithItk(path, 'nrrdReadImageNode')
    const frames = (components > 1 ? separate : splitFrames)(voxels, frameCount)
    return { grid, frames, secondsPerFrame, pairs }
  }
  const frames = (header.interleaved ? separate : splitFrames)(attached, frameCount)
  return { grid, frames, secondsPerFrame, pairs }
}
