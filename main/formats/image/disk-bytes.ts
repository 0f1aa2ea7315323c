import { closeSync, openSync, readSync, statSync } from 'node:fs'
import { withFileErrors, FileError } from './file-error'
import { maxBytes } from './limits'

function bytesAfter(path: string, start: number): number {
  return withFileErrors(path, () => statSync(path)).size - start
}

/** Reads a file from `start` on into a buffer, and returns the part of the buffer that was filled. */
function readInto(buffer: Buffer, path: string, start: number): Buffer {
  return withFileErrors(path, () => {
    const file = openSync(path, 'r')
    try {
      let filled = 0
      for (let got = 1; got > 0 && filled < buffer.length; filled += got) {
        got = readSync(file, buffer, filled, buffer.length - filled, start + filled)
      }
      return buffer.subarray(0, filled)
    } finally {
      closeSync(file)
    }
  })
}

/** No more than `length` bytes of a file on disk, from `start` on. */
export function diskBytes(path: string, length: number, start = 0): Buffer {
  const bytes = Math.min(length, bytesAfter(path, start))
  if (bytes > maxBytes) {
    throw new FileError(path, 'it is past the limit of 2 GiB. Crop or split it.')
  }
  return readInto(Buffer.allocUnsafeSlow(bytes), path, start)
}

const pieceBytes = 4 * 2 ** 20

/** A file on disk, from `start` on. A piece is overwritten when the next is asked for. */
export function* diskPieces(path: string, start: number): Generator<Buffer> {
  const length = bytesAfter(path, start)
  const buffer = Buffer.allocUnsafeSlow(Math.min(length, pieceBytes))
  for (let at = 0; at < length; at += pieceBytes) yield readInto(buffer, path, start + at)
}
