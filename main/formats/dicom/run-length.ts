import { truncated } from '../image/file-error'
import type { PixelFormat } from './frames'

export const runLengthSyntax = '1.2.840.10008.1.2.5'

const headerBytes = 64

/** Fills every `stride`th byte from `first` by PackBits. Returns whether the segment held enough. */
function unpack(segment: Buffer, target: Buffer, first: number, stride: number): boolean {
  let to = first
  for (let from = 0; to < target.length && from + 1 < segment.length;) {
    const code = segment[from++]
    if (code < 128) {
      const end = Math.min(from + code + 1, segment.length)
      for (; from < end && to < target.length; to += stride) target[to] = segment[from++]
    } else if (code > 128) {
      const value = segment[from++]
      const end = Math.min(to + (257 - code) * stride, target.length)
      for (; to < end; to += stride) target[to] = value
    }
  }
  return to >= target.length
}

/**
 * The little-endian pixels of RLE frames (PS3.5 annex G). A frame has one segment for each byte of
 * a pixel, the most significant first.
 */
export function decodeRunLengths(
  path: string,
  { columns, rows, bitsAllocated }: PixelFormat,
  streams: readonly Buffer[],
): Buffer {
  const width = bitsAllocated / 8
  const frameBytes = columns * rows * width
  const bytes = Buffer.alloc(frameBytes * streams.length)
  streams.forEach((stream, frame) => {
    if (stream.length < headerBytes || stream.readUInt32LE(0) !== width) throw truncated(path)
    const target = bytes.subarray(frame * frameBytes, (frame + 1) * frameBytes)
    for (let byte = 0, end = stream.length; byte < width; byte++) {
      const start = stream.readUInt32LE(4 * (width - byte))
      if (start < headerBytes || !unpack(stream.subarray(start, end), target, byte, width))
        throw truncated(path)
      end = start
    }
  })
  return bytes
}
