import type { Voxels } from '../../engine/image/volume'
import { truncated } from '../image/file-error'
import { toVoxels, type VoxelType } from '../image/voxel-bytes'
import { codeStreams, decodeFrames } from './compressed'
import { type Dataset, readDataset } from './dataset'
import { type PixelFormat, pixelFormat } from './frames'
import { decodeRunLengths, runLengthSyntax } from './run-length'

/** The stored values of every frame of one file. */
export interface FilePixels {
  readonly path: string
  readonly format: PixelFormat
  readonly values: Voxels
}

interface Compressed {
  readonly path: string
  readonly format: PixelFormat
  readonly syntax: string
  readonly streams: Buffer[]
}

const bigEndianSyntax = '1.2.840.10008.1.2.2'
const pixelsPerBatch = 1 << 25

const pixelCount = ({ columns, rows, frameCount }: PixelFormat): number =>
  columns * rows * frameCount

function plainValues(path: string, bytes: Buffer, format: PixelFormat, syntax: string): Voxels {
  const { bitsAllocated, bitsStored, isSigned } = format
  const count = pixelCount(format)
  if (bitsAllocated === 1) {
    if (8 * bytes.length < count) throw truncated(path)
    const bits = new Uint8Array(count)
    for (let i = 0; i < count; i++) bits[i] = (bytes[i >> 3] >> (i & 7)) & 1
    return bits
  }
  const type = `${isSigned ? '' : 'u'}int${bitsAllocated}` as VoxelType
  const values = toVoxels(path, bytes, type, count, syntax === bigEndianSyntax)
  // The bits above those stored may hold an overlay, or lack the sign.
  const spare = 32 - bitsStored
  for (let i = 0; bitsStored < bitsAllocated && i < count; i++) {
    values[i] = isSigned ? (values[i] << spare) >> spare : (values[i] << spare) >>> spare
  }
  return values
}

function encoded(path: string, file: Dataset): FilePixels | Compressed {
  const element = file.element('PixelData')
  if (!element) throw truncated(path)
  const format = pixelFormat(path, file)
  const syntax = file.text('TransferSyntaxUID')
  const bytes = file.bytesFrom(element)
  const plain = (stored: Buffer): FilePixels => ({
    path,
    format,
    values: plainValues(path, stored, format, syntax),
  })
  if (!element.hadUndefinedLength) return plain(bytes.subarray(0, element.length))
  const streams = codeStreams(path, bytes, format.frameCount)
  // GDCM can decode RLE too, but many times more slowly.
  return syntax === runLengthSyntax && format.bitsAllocated > 1
    ? plain(decodeRunLengths(path, format, streams))
    : { path, format, syntax, streams }
}

async function* decodeBatch(batch: readonly Compressed[]): AsyncGenerator<FilePixels> {
  if (batch.length === 0) return
  const [first] = batch
  const streams = batch.flatMap((file) => file.streams)
  const values = await decodeFrames(first.path, first.syntax, first.format, streams)
  let start = 0
  for (const { path, format } of batch) {
    yield { path, format, values: values.subarray(start, (start += pixelCount(format))) }
  }
}

/** The pixels of each file, in no set order, holding only a batch of them at a time. */
export async function* readPixels(paths: Iterable<string>): AsyncGenerator<FilePixels> {
  const coding = ({ syntax, format }: Compressed): string =>
    JSON.stringify([syntax, { ...format, frameCount: 0 }])
  let batch: Compressed[] = []
  for (const path of paths) {
    const file = encoded(path, readDataset(path))
    if ('values' in file) {
      yield file
      continue
    }
    const isFull = batch.length * pixelCount(file.format) > pixelsPerBatch
    if (isFull || (batch.length > 0 && coding(batch[0]) !== coding(file))) {
      yield* decodeBatch(batch)
      batch = []
    }
    batch.push(file)
  }
  yield* decodeBatch(batch)
}
