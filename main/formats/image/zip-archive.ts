import { isUtf8 } from 'node:buffer'
import { statSync } from 'node:fs'
import { sep } from 'node:path'
import { constants, crc32, inflateRawSync } from 'node:zlib'
import { diskBytes } from './disk-bytes'
import { withFileErrors, FileError, truncated } from './file-error'
import { maxBytes } from './limits'

// A ZIP archive (PKWARE's APPNOTE) is read in place, as the folder `export.zip/`. Unpacking it would
// leave scans with their patients' names in a temporary folder.

export interface ZipEntry {
  readonly archivePath: string
  readonly flags: number
  readonly method: number
  readonly checksum: number
  readonly packedSize: number
  readonly size: number
  readonly offset: number
}

export const isZipName = (path: string): boolean => /\.zip$/i.test(path)

const tooLargeFor32Bits = 2 ** 32 - 1
const maxCommentBytes = 1 << 16

function centralDirectory(path: string, fileSize: number): Buffer {
  const tail = diskBytes(path, Infinity, Math.max(0, fileSize - maxCommentBytes - 100))
  const end = tail.lastIndexOf('PK\x05\x06')
  const zip64 = tail.lastIndexOf('PK\x06\x06', end)
  const [length, start] =
    zip64 >= 0 && tail.lastIndexOf('PK\x06\x07', end) === end - 20
      ? [40, 48].map((at) => Number(tail.readBigUInt64LE(zip64 + at)))
      : [12, 16].map((at) => tail.readUInt32LE(end + at))
  if (end < 0 || start + length > fileSize) throw truncated(path)
  return diskBytes(path, length, start)
}

/**
 * The size, the packed size and the offset. A value too large for 32 bits is in the ZIP64 extra
 * field.
 */
function placeOf(record: Buffer, extras: Buffer): number[] {
  let at = 0
  while (at + 4 <= extras.length && extras.readUInt16LE(at) !== 1)
    at += 4 + extras.readUInt16LE(at + 2)
  let next = at - 4
  return [24, 20, 42]
    .map((field) => record.readUInt32LE(field))
    .map((value) =>
      value === tooLargeFor32Bits ? Number(extras.readBigUInt64LE((next += 8))) : value,
    )
}

function parseEntries(archivePath: string, directory: Buffer): Map<string, ZipEntry> {
  const entries = new Map<string, ZipEntry>()
  for (let at = 0; at < directory.length;) {
    const record = directory.subarray(at)
    if (record.toString('latin1', 0, 4) !== 'PK\x01\x02') throw truncated(archivePath)
    const [flags, method, nameLength, extraLength, commentLength] = [8, 10, 28, 30, 32].map(
      (field) => record.readUInt16LE(field),
    )
    const spelt = record.subarray(46, 46 + nameLength)
    const name = spelt.toString(isUtf8(spelt) ? 'utf8' : 'latin1')
    const [size, packedSize, offset] = placeOf(
      record,
      record.subarray(46 + nameLength).subarray(0, extraLength),
    )
    const parts = name.split(/[/\\]/).filter((part) => !/^\.{0,2}$/.test(part))
    const checksum = record.readUInt32LE(16)
    if (!/[/\\]$/.test(name))
      entries.set([archivePath, ...parts].join(sep), {
        archivePath,
        flags,
        method,
        checksum,
        packedSize,
        size,
        offset,
      })
    at += 46 + nameLength + extraLength + commentLength
  }
  return entries
}

/** Cache the last archive's directory, since files are read one archive at a time. */
let last: { readonly stamp: string; readonly entries: Map<string, ZipEntry> } | undefined

/** The files of the archive that a path names or leads into, by their paths. Undefined for any other path. */
export function archiveAt(path: string): ReadonlyMap<string, ZipEntry> | undefined {
  for (const { index } of path.matchAll(/\.zip(?=$|[/\\])/gi)) {
    const archivePath = path.slice(0, index + 4)
    const stats = withFileErrors(archivePath, () => statSync(archivePath))
    if (!stats.isFile()) continue
    const stamp = [archivePath, stats.size, stats.mtimeMs].join('|')
    try {
      if (last?.stamp !== stamp)
        last = {
          stamp,
          entries: parseEntries(archivePath, centralDirectory(archivePath, stats.size)),
        }
    } catch (error) {
      throw error instanceof RangeError ? truncated(archivePath) : error
    }
    return last.entries
  }
  return undefined
}

const [stored, deflated] = [0, 8]

/** The whole of an archived file, with its checksum verified, or no more than its first `length` bytes. */
export function readEntry(path: string, entry: ZipEntry, length: number): Buffer {
  const { archivePath, flags, method, packedSize, size, offset } = entry
  if (flags & 1 || (method !== stored && method !== deflated) || size > maxBytes) {
    throw new FileError(
      path,
      'its ZIP archive has a password, a rare kind of compression, or a file of over 2 GiB. Unpack it first.',
    )
  }
  const isWhole = length >= size
  try {
    const header = diskBytes(archivePath, 30, offset)
    const start = offset + 30 + header.readUInt16LE(26) + header.readUInt16LE(28)
    // Deflate never expands data much, so this many bytes unpack to at least `length`.
    const packed = diskBytes(
      archivePath,
      Math.min(packedSize, isWhole ? Infinity : 2 * length + 1024),
      start,
    )
    const options = { finishFlush: constants.Z_SYNC_FLUSH, maxOutputLength: size + 1 }
    const bytes = method === stored ? packed : inflateRawSync(packed, options)
    if (isWhole ? crc32(bytes) === entry.checksum : bytes.length >= length)
      return bytes.subarray(0, length)
  } catch (error) {
    if (error instanceof FileError) throw error
  }
  throw truncated(path)
}
