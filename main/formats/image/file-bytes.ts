import { statSync } from 'node:fs'
import { constants, deflateRawSync, gzipSync } from 'node:zlib'
import { diskBytes, diskPieces } from './disk-bytes'
import { withFileErrors } from './file-error'
import { gzipRuns } from './gzip-runs'
import { archiveAt, readEntry } from './zip-archive'

/** The whole file, or no more than its first `length` bytes. It may be in a ZIP archive. */
export function readBytes(path: string, length = Infinity): Buffer {
  const entry = archiveAt(path)?.get(path)
  return entry ? readEntry(path, entry, length) : diskBytes(path, length)
}

/** A file from `start` on. Use each piece before asking for the next. */
export function readPieces(path: string, start: number): Iterable<Buffer> {
  return archiveAt(path)?.has(path) ? [readBytes(path).subarray(start)] : diskPieces(path, start)
}

export function fileSize(path: string): number {
  return (archiveAt(path)?.get(path) ?? withFileErrors(path, () => statSync(path))).size
}

/** A ZIP archive, and a folder within one, count as folders. */
export function isFolder(path: string): boolean {
  const archive = archiveAt(path)
  return archive ? !archive.has(path) : withFileErrors(path, () => statSync(path)).isDirectory()
}

export function isGzip(bytes: Buffer): boolean {
  return bytes[0] === 0x1f && bytes[1] === 0x8b
}

/** Whether most of the bytes repeat a 32-bit value other than 0, as the background of a standardised scan does. */
function repeatsWords(bytes: Uint8Array): boolean {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length)
  const step = Math.floor(bytes.length / 1000) | 1
  let balance = 0
  for (let at = 0; at + 8 <= bytes.length; at += step) {
    const word = view.getInt32(at)
    balance += word !== 0 && word === view.getInt32(at + 4) ? 1 : -1
  }
  return balance > 0
}

/**
 * The share of its size to which zlib must bring the foreground, or it is stored as it is. A workspace
 * reads its volumes many times, and stored bytes are many times quicker to write and to read.
 */
const worthCompressing = { size: 0.85, speed: 0.5 }

export type Priority = keyof typeof worthCompressing

/** Whether the non-background words compress poorly, as measured or interpolated intensities do. */
function isNoise(bytes: Uint8Array, priority: Priority): boolean {
  if (bytes.byteOffset % 4 !== 0) return false
  const words = new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length >>> 2)
  const step = Math.floor(words.length / 20_000) | 1
  const sample = []
  for (let at = 1; at < words.length; at += step) {
    if (words[at] !== words[at - 1]) sample.push(words[at])
  }
  const packed = deflateRawSync(Int32Array.from(sample), { strategy: constants.Z_RLE })
  return sample.length > 500 && packed.length > worthCompressing[priority] * 4 * sample.length
}

/**
 * Gzips voxels, after a header if they have one. Most scans are runs of zeros around noise, where
 * searching for longer matches gains little. Use each piece before asking for the next.
 */
export function deflate(
  bytes: Uint8Array,
  priority: Priority,
  header?: Uint8Array,
): Iterable<Buffer> {
  if (isNoise(bytes, priority)) return gzipRuns(header ? [header, bytes] : [bytes])
  const strategy = repeatsWords(bytes) ? constants.Z_DEFAULT_STRATEGY : constants.Z_RLE
  const whole = header ? Buffer.concat([header, bytes]) : bytes
  return [gzipSync(whole, { level: 1, memLevel: 9, strategy, chunkSize: 1 << 20 })]
}
