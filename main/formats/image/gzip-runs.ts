import { crc32 } from 'node:zlib'

// Gzip (RFC 1951 and 1952) for noisy voxels on a uniform background, as in a resampled scan. Runs
// of one 32-bit value are compressed, and everything else is stored as it is. zlib's output would
// be a tenth smaller, but several times slower to write and to read.

/** A shorter run saves less than the two block headers that it needs. */
const minRunWords = 8
const maxMatchBytes = 256
const maxStoredBytes = 0xffff

const gzipHeader = [0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff]

/** Huffman codes are sent with their highest bit first, unlike all other fields. */
function reversedBits(code: number, count: number): number {
  let reversed = 0
  for (let bit = 0; bit < count; bit++) reversed |= ((code >> bit) & 1) << (count - 1 - bit)
  return reversed
}

/** In the fixed Huffman code, the bits that repeat `length` bytes from four bytes back. */
function matchOf(length: number): { bits: number; count: number } {
  const rest = length - 3
  const extraCount = Math.max(0, 29 - Math.clz32(rest))
  const symbol = 257 + 4 * extraCount + (rest >> extraCount)
  const [code, codeCount] = symbol < 280 ? [symbol - 256, 7] : [symbol - 280 + 0xc0, 8]
  const extra = rest & ((1 << extraCount) - 1)
  const fourBack = reversedBits(3, 5)
  return {
    bits:
      reversedBits(code, codeCount) | (extra << codeCount) | (fourBack << (codeCount + extraCount)),
    count: codeCount + extraCount + 5,
  }
}

/** Indexed by the number of words minus one. */
const matches = Array.from({ length: maxMatchBytes / 4 }, (_, n) => matchOf(4 * (n + 1)))

/** The stream is handed on in pieces of about this size, so a large scan is never held twice. */
const pieceBytes = 4 * 2 ** 20

class DeflateStream {
  private readonly packed: Buffer
  private end = gzipHeader.length
  private pending = 0
  private pendingCount = 0

  constructor(length: number) {
    // A piece may overrun by one stored block, or by the matches of one run.
    this.packed = Buffer.allocUnsafeSlow(pieceBytes + 2 * maxStoredBytes + Math.ceil(length / 100))
    this.packed.set(gzipHeader)
  }

  *store(bytes: Uint8Array): Generator<Buffer> {
    for (let from = 0; from < bytes.length; from += maxStoredBytes) {
      this.storedBlock(bytes.subarray(from, from + maxStoredBytes), false)
      if (this.end < pieceBytes) continue
      yield this.packed.subarray(0, this.end)
      this.end = 0
    }
  }

  /** Repeats the last word. */
  repeat(words: number): void {
    const [fixedBlock, endOfBlock] = [0b010, 0]
    this.send(fixedBlock, 3)
    for (let left = words; left > 0; left -= matches.length) {
      const { bits, count } = matches[Math.min(left, matches.length) - 1]
      this.send(bits, count)
    }
    this.send(endOfBlock, 7)
  }

  finish(checksum: number, length: number): Buffer {
    this.storedBlock(new Uint8Array(0), true)
    this.packed.writeUInt32LE(checksum, this.end)
    this.packed.writeUInt32LE(length >>> 0, this.end + 4)
    return this.packed.subarray(0, this.end + 8)
  }

  private storedBlock(bytes: Uint8Array, isLast: boolean): void {
    this.send(Number(isLast), 3)
    this.send(0, -this.pendingCount & 7)
    this.send(bytes.length, 16)
    this.send(bytes.length ^ 0xffff, 16)
    this.packed.set(bytes, this.end)
    this.end += bytes.length
  }

  private send(bits: number, count: number): void {
    this.pending |= bits << this.pendingCount
    for (this.pendingCount += count; this.pendingCount >= 8; this.pendingCount -= 8) {
      this.packed[this.end++] = this.pending
      this.pending >>>= 8
    }
  }
}

/** The end of the run of equal words that begins at `from`. */
function endOfRun(words: Int32Array, from: number): number {
  const word = words[from]
  let end = from + 1
  for (const last = words.length - 4; end <= last; end += 4) {
    const low = (words[end] ^ word) | (words[end + 1] ^ word)
    if ((low | (words[end + 2] ^ word) | (words[end + 3] ^ word)) !== 0) break
  }
  while (end < words.length && words[end] === word) end++
  return end
}

/** A long run holds two equal words that lie `probeWords` apart, wherever the probes start. */
const probeWords = minRunWords / 2

/** The start of the first run of more than `minRunWords` from `from` on, or else the number of words. */
function nextRun(words: Int32Array, from: number): number {
  for (let at = from; at + probeWords < words.length; at += probeWords) {
    if (words[at] !== words[at + probeWords]) continue
    let start = at
    while (start > from && words[start - 1] === words[at]) start--
    let end = at + 1
    while (end <= start + minRunWords && end < words.length && words[end] === words[at]) end++
    if (end > start + minRunWords) return start
  }
  return words.length
}

/**
 * One gzip stream of the parts in turn, each of which starts on a whole word of its buffer. A piece of
 * the stream is overwritten when the next is asked for.
 */
export function* gzipRuns(parts: readonly Uint8Array[]): Generator<Buffer> {
  const length = parts.reduce((sum, part) => sum + part.length, 0)
  const stream = new DeflateStream(length)
  let checksum = 0
  for (const part of parts) {
    // zlib resets the checksum when it is given no bytes.
    if (part.length > 0) checksum = crc32(part, checksum)
    const words = new Int32Array(part.buffer, part.byteOffset, part.length >>> 2)
    let sent = 0
    for (let start = nextRun(words, 0); start < words.length; start = nextRun(words, sent / 4)) {
      const end = endOfRun(words, start)
      yield* stream.store(part.subarray(sent, 4 * (start + 1)))
      stream.repeat(end - start - 1)
      sent = 4 * end
    }
    yield* stream.store(part.subarray(sent))
  }
  yield stream.finish(checksum, length)
}
