import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { Voxels } from '../../engine/image/volume'
import { FileError, truncated } from '../image/file-error'
import { readWithItk } from '../image/read-with-itk'
import { withScratchFolder } from '../scratch-folder'
import type { PixelFormat } from './frames'
import { type Keyword, tags } from './tags'

const [itemTag, endTag] = [0xe000fffe, 0xe0ddfffe]

/** One code stream for each frame, from the items of encapsulated pixel data (PS3.5 A.4). */
export function codeStreams(path: string, items: Buffer, frameCount: number): Buffer[] {
  const fragments: Buffer[] = []
  for (let at = 0; ;) {
    if (at + 8 > items.length) throw truncated(path)
    if (items.readUInt32LE(at) === endTag) break
    if (items.readUInt32LE(at) !== itemTag) throw truncated(path)
    const end = at + 8 + items.readUInt32LE(at + 4)
    fragments.push(items.subarray(at + 8, end))
    at = end
  }
  const [, ...parts] = fragments
  if (parts.length === frameCount) return parts
  // A frame in several fragments begins with the start marker of JPEG or JPEG 2000.
  const frames: Buffer[][] = []
  for (const part of parts) {
    const begins = frameCount > 1 && /^(ffd8ff|ff4fff)/.test(part.toString('hex', 0, 3))
    if (begins || frames.length === 0) frames.push([])
    frames[frames.length - 1].push(part)
  }
  if (frames.length !== frameCount) throw truncated(path)
  return frames.map((frame) => Buffer.concat(frame))
}

const words = (...values: number[]): Buffer => Buffer.from(Uint32Array.from(values).buffer)
const shorts = (...values: number[]): Buffer => Buffer.from(Uint16Array.from(values).buffer)

function element(keyword: Keyword, type: string, value: string | number): Buffer {
  const tag = Number.parseInt(tags[keyword].slice(1), 16)
  const padding = type === 'UI' ? '\0' : ' '
  const bytes =
    typeof value === 'number'
      ? shorts(value)
      : Buffer.from(value + padding.repeat(value.length % 2))
  return Buffer.concat([
    shorts(tag >>> 16, tag & 0xffff),
    Buffer.from(type),
    shorts(bytes.length),
    bytes,
  ])
}

/** Builds a multi-frame file with only the code streams: no patient data, geometry or scaling. */
function bareFile(syntax: string, format: PixelFormat, streams: readonly Buffer[]): Buffer[] {
  const secondaryCapture = '1.2.840.10008.5.1.4.1.1.7.3'
  const meta = Buffer.concat([
    element('MediaStorageSOPClassUID', 'UI', secondaryCapture),
    element('TransferSyntaxUID', 'UI', syntax),
  ])
  return [
    Buffer.alloc(128),
    Buffer.from('DICM'),
    Buffer.concat([shorts(2, 0), Buffer.from('UL'), shorts(4), words(meta.length)]),
    meta,
    element('SOPClassUID', 'UI', secondaryCapture),
    element('SOPInstanceUID', 'UI', '2.25.1'),
    element('SamplesPerPixel', 'US', 1),
    element('PhotometricInterpretation', 'CS', 'MONOCHROME2'),
    element('NumberOfFrames', 'IS', `${streams.length}`),
    element('Rows', 'US', format.rows),
    element('Columns', 'US', format.columns),
    element('BitsAllocated', 'US', format.bitsAllocated),
    element('BitsStored', 'US', format.bitsStored),
    element('HighBit', 'US', format.bitsStored - 1),
    element('PixelRepresentation', 'US', Number(format.isSigned)),
    element('PixelData', 'OB', ''),
    words(2 ** 32 - 1, itemTag, 0),
    ...streams.flatMap((stream) => [words(itemTag, stream.length), stream]),
    words(endTag, 0),
  ]
}

/** Decodes with ITK's GDCM. Starting it takes 0.1 s each time, so it is given many frames at once. */
export async function decodeFrames(
  path: string,
  syntax: string,
  format: PixelFormat,
  streams: readonly Buffer[],
): Promise<Voxels> {
  return withScratchFolder(async (folder) => {
    const barePath = join(folder, 'frames.dcm')
    await writeFile(barePath, Buffer.concat(bareFile(syntax.slice(0, 64), format, streams)))
    const { voxels } = await readWithItk(barePath, 'gdcmReadImageNode')
    if (voxels.length !== format.columns * format.rows * streams.length) throw truncated(path)
    return voxels
  }).catch((error: unknown) => {
    throw error instanceof FileError ? new FileError(path, error.reason) : error
  })
}
