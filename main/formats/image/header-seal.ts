import { createHash } from 'node:crypto'
import { basename } from 'node:path'
import { isGzip } from './file-bytes'
import { truncated } from './file-error'

// Gzip's checksum covers an NRRD file's voxels, but not the header that places them in space. A
// hash of the header goes in the stream's time stamp (RFC 1952, MTIME), which no reader uses.
const stampOffset = 4

export function isWorkspaceVolume(path: string): boolean {
  return /^[0-9a-f]{32}\.nrrd$/.test(basename(path))
}

function sealOf(header: Uint8Array): number {
  return createHash('sha256').update(header).digest().readUInt32LE() >>> 1
}

export function seal(header: Uint8Array, packed: Buffer): Buffer {
  packed.writeUInt32LE(sealOf(header), stampOffset)
  return packed
}

/** Only workspace volumes are checked, since a user may edit the header of an exported file. */
export function checkSeal(path: string, header: Uint8Array, packed: Buffer): void {
  if (!isWorkspaceVolume(path) || !isGzip(packed)) return
  const stamp = packed.length < stampOffset + 4 ? 0 : packed.readUInt32LE(stampOffset)
  if (stamp !== 0 && stamp !== sealOf(header)) throw truncated(path)
}
