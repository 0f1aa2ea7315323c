import { once } from 'node:events'
import { constants, createUnzip, gunzipSync, unzipSync } from 'node:zlib'
import { fileSize, readBytes, readPieces } from './file-bytes'
import { truncated } from './file-error'

/**
 * The start of a gzip stream: at least `length` bytes, if its first 2 kB hold them. Little is tried
 * first, because the empty background after a header inflates a thousandfold.
 */
export function inflateStart(path: string, packed: Buffer, length: number): Buffer {
  try {
    for (let tried = 256; ; tried *= 2) {
      const start = gunzipSync(packed.subarray(0, tried), { finishFlush: constants.Z_SYNC_FLUSH })
      if (start.length >= length || tried >= 2048) return start
    }
  } catch {
    throw truncated(path)
  }
}

/** The maximum compression ratio of deflate. */
const deflateRatio = 1032
/** Some writers pad their data. */
const maxTrailingBytes = 1 << 16

/** A stream takes a millisecond longer than one call, which a batch of usual scans would notice. */
const maxBytesAtOnce = 48 * 2 ** 20

/**
 * A noisy scan is nearly as large packed as unpacked, so this never holds the whole file. Between the
 * pieces, V8 also gets the chance to free the volumes of earlier jobs.
 */
async function unzipPieces(path: string, start: number, maxLength: number): Promise<Buffer> {
  // Each chunk of zlib's output is the next part of one buffer of `chunkSize`, so none is copied.
  const unzip = createUnzip({ chunkSize: maxLength + 1 })
  let first: Buffer | undefined
  let filled = 0
  unzip.on('data', (chunk: Buffer) => {
    first ??= chunk
    filled += chunk.length
    if (filled > maxLength) unzip.destroy(truncated(path))
    else if (chunk.buffer !== first.buffer) unzip.destroy(new Error('zlib changed its buffer'))
  })
  const ended = once(unzip, 'end')
  try {
    for (const piece of readPieces(path, start)) {
      await Promise.race([ended, new Promise((resolve) => unzip.write(piece, resolve))])
    }
    unzip.end()
    await ended
  } finally {
    unzip.close()
  }
  return first ? Buffer.from(first.buffer, first.byteOffset, filled) : Buffer.alloc(0)
}

/**
 * Inflates the stream that begins at `start` in a file straight into one buffer, and verifies its
 * checksum and its length.
 */
export async function inflate(path: string, start: number, length: number): Promise<Buffer> {
  if (length > (fileSize(path) - start) * deflateRatio) throw truncated(path)
  const maxOutputLength = length + maxTrailingBytes
  const chunkSize = Math.max(length + 1, constants.Z_MIN_CHUNK)
  try {
    const bytes =
      length > maxBytesAtOnce
        ? await unzipPieces(path, start, maxOutputLength)
        : unzipSync(readBytes(path).subarray(start), { chunkSize, maxOutputLength })
    if (bytes.length < length) throw truncated(path)
    return bytes
  } catch (error) {
    const { code = '' } = error as NodeJS.ErrnoException
    throw code.startsWith('Z_') || code === 'ERR_BUFFER_TOO_LARGE' ? truncated(path) : error
  }
}
