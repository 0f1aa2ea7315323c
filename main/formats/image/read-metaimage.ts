import { dirname, resolve } from 'node:path'
import { vec3 } from '../../engine/image/volume'
import { fileSize } from './file-bytes'
import { FileError, notGreyscale, truncated } from './file-error'
import { axesOf, gridFromAxes } from './grid-from-axes'
import type { ImageFile, ImageHeader } from './image-file'
import { inflate } from './inflate'
import { checkSize } from './limits'
import { readWithItk } from './read-with-itk'
import { splitFrames } from './voxel-bytes'

interface MetaHeader extends ImageHeader {
  readonly fields: ReadonlyMap<string, string>
  readonly dataOffset: number
  readonly dataBytes: number
}

const widths: [RegExp, number][] = [
  [/CHAR$/, 1],
  [/SHORT$/, 2],
  [/(LONG_LONG|DOUBLE)$/, 8],
  [/(INT|LONG|FLOAT)$/, 4],
]

export const isMetaImage = (path: string): boolean => /\.mh[ad]$/i.test(path)

/** Parses only the fields that the checks need. ITK reads the rest. */
export function parseMetaHeader(path: string, file: Buffer): MetaHeader {
  const text = file.toString('latin1', 0, 1 << 16)
  const last = /^ElementDataFile *=.*(\r?\n)?/m.exec(text)
  if (!last) throw truncated(path)
  const dataOffset = last.index + last[0].length
  const lines = file.toString('utf8', 0, dataOffset).matchAll(/^(\w+) *=(.*)$/gm)
  const fields = new Map([...lines].map(([, key, value]) => [key, value.trim()]))
  if (Number(fields.get('ElementNumberOfChannels')) > 1) throw notGreyscale(path)
  const lengths = (fields.get('DimSize') ?? '').split(/\s+/).map(Number)
  const [, width] = widths.find(([name]) => name.test(fields.get('ElementType') ?? '')) ?? []
  if (!width || lengths.length > 4 || lengths.length !== Number(fields.get('NDims'))) {
    throw truncated(path)
  }
  const size = vec3((axis) => lengths[axis] ?? 1)
  const frameCount = lengths[3] ?? 1
  return {
    size,
    frameCount,
    fields,
    dataOffset,
    dataBytes: checkSize(path, size, frameCount, width),
  }
}

/**
 * Checks that the voxel data are complete. ITK pads a short file, and does not verify a compressed
 * file.
 */
async function checkWhole(path: string, header: MetaHeader): Promise<void> {
  const { fields, dataOffset, dataBytes } = header
  const name = fields.get('ElementDataFile') ?? ''
  if (/^LIST|%/.test(name) || /^false$/i.test(fields.get('BinaryData') ?? '')) {
    throw new FileError(path, 'its voxels are text, or split over several files. Save it as .mha.')
  }
  const isLocal = /^local$/i.test(name)
  const dataPath = isLocal ? path : resolve(dirname(path), name)
  const start = isLocal ? dataOffset : Math.max(0, Number(fields.get('HeaderSize')) || 0)
  if (/^true$/i.test(fields.get('CompressedData') ?? '')) await inflate(dataPath, start, dataBytes)
  else if (fileSize(dataPath) - start < dataBytes) throw truncated(dataPath)
}

export async function readMetaImage(path: string, start: Buffer): Promise<ImageFile> {
  const header = parseMetaHeader(path, start)
  await checkWhole(path, header)
  const { grid, voxels } = await readWithItk(path, 'metaReadImageNode')
  return {
    grid: gridFromAxes(path, grid.size, axesOf(grid), grid.originMm, grid.spacingMm),
    frames: splitFrames(voxels, header.frameCount),
    secondsPerFrame: null,
  }
}
