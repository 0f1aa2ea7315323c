import { allocateLike, type Voxels } from '../../engine/image/volume'
import { deflate, type Priority } from './file-bytes'
import { axesOf } from './grid-from-axes'
import { seal } from './header-seal'
import type { ImageFile } from './image-file'
import { intervalKey, spacingKey } from './nrrd-header'
import { seriesBytes, toBytes, voxelTypeOf } from './voxel-bytes'

function interleave(frames: readonly Voxels[]): Voxels {
  const voxels = allocateLike(frames[0], frames[0].length * frames.length)
  frames.forEach((frame, t) => {
    for (let i = 0; i < frame.length; i++) voxels[i * frames.length + t] = frame[i]
  })
  return voxels
}

/** Gzipped NRRD. 3D Slicer wants the layers of a segmentation as the first axis; time goes last. */
export function* encodeNrrd(
  image: ImageFile,
  priority: Priority = 'size',
  listAxis: 'first' | 'last' = 'last',
): Generator<Uint8Array> {
  const { grid, frames, secondsPerFrame, pairs = [] } = image
  const perAxis = (spatial: readonly (string | number)[], list: string | number): string => {
    if (frames.length === 1) return spatial.join(' ')
    return (listAxis === 'first' ? [list, ...spatial] : [...spatial, list]).join(' ')
  }
  const vector = (values: readonly number[]): string => `(${values.join(',')})`
  const lines = [
    'NRRD0004',
    `type: ${voxelTypeOf(frames[0])}`,
    `dimension: ${frames.length > 1 ? 4 : 3}`,
    'space: left-posterior-superior',
    `sizes: ${perAxis(grid.size, frames.length)}`,
    `space directions: ${perAxis(axesOf(grid).map(vector), 'none')}`,
    `kinds: ${perAxis(['domain', 'domain', 'domain'], 'list')}`,
    'endian: little',
    'encoding: gzip',
    `space origin: ${vector(grid.originMm)}`,
    `${spacingKey}:=${grid.spacingMm.join(' ')}`,
    ...(secondsPerFrame === null ? [] : [`${intervalKey}:=${secondsPerFrame}`]),
    ...[...pairs].map(([key, value]) => `${key}:=${value.replace(/[\r\n\u2028\u2029]/g, ' ')}`),
  ]
  const isInterleaved = listAxis === 'first' && frames.length > 1
  const bytes = isInterleaved ? toBytes(interleave(frames)) : seriesBytes(image)
  const header = Buffer.from(`${lines.join('\n')}\n\n`)
  yield header
  let count = 0
  for (const piece of deflate(bytes, priority)) yield count++ === 0 ? seal(header, piece) : piece
}
