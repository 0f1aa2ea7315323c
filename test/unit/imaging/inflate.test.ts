import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { deflateSync, gzipSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { inflate } from '../../../main/formats/image/inflate'
import { scratchFolder } from '../../support/scratch'

const pieceBytes = 4 * 2 ** 20
/** Large enough to be read in pieces. */
const bytes = Buffer.from(new Int32Array(13_000_000).map((_, n) => Math.imul(n, 2654435761)).buffer)
const stored = (data) => gzipSync(data, { level: 0 })
const packed = stored(bytes)
const header = Buffer.from('a header\n')

function inflated(parts, length = bytes.length) {
  const path = join(scratchFolder(), 'packed')
  writeFileSync(path, Buffer.concat([header, ...parts]))
  return inflate(path, header.length, length)
}

/** Two gzip members, as bgzip writes them. The first ends exactly where a piece of the file does. */
function members() {
  const overhead = stored(bytes.subarray(0, pieceBytes - 1000)).length - (pieceBytes - 1000)
  const first = stored(bytes.subarray(0, pieceBytes - overhead))
  expect(first.length).toBe(pieceBytes)
  return [first, stored(bytes.subarray(pieceBytes - overhead))]
}

test.each([
  ['gzip', () => [packed]],
  ['zlib', () => [deflateSync(bytes, { level: 0 })]],
  ['several members', members],
  ['zeros after the stream', () => [packed, Buffer.alloc(2 * pieceBytes)]],
])('a file of several pieces is read whole: %s', async (_, parts) => {
  expect((await inflated(parts())).equals(bytes)).toBe(true)
})

test.each([
  ['cut short', () => [packed.subarray(0, pieceBytes + 100)]],
  ['without its checksum', () => [packed.subarray(0, -8)]],
  ['with a changed byte', () => [Buffer.from(packed).fill(~packed[100], 100, 101)]],
  ['with too few bytes', () => [stored(bytes.subarray(1))]],
  ['with far too many bytes', () => [packed, packed]],
  ['that is not compressed', () => [bytes]],
])('a stream is refused: %s', async (_, parts) => {
  await expect(inflated(parts())).rejects.toThrow('truncated or damaged')
})
