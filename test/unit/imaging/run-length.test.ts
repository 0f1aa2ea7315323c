import fc from 'fast-check'
import { expect, test } from 'vitest'
import { decodeFrames } from '../../../main/formats/dicom/compressed'
import { decodeRunLengths, runLengthSyntax } from '../../../main/formats/dicom/run-length'
import { toBytes } from '../../../main/formats/image/voxel-bytes'

const [columns, rows] = [150, 2]
const formatOf = (bits, frameCount = 1) => ({
  columns,
  rows,
  frameCount,
  bitsAllocated: bits,
  bitsStored: bits,
  isSigned: false,
})

/** One row as literal and repeated runs of any lengths. */
const row = fc
  .infiniteStream(
    fc.tuple(fc.boolean(), fc.uint8Array({ minLength: 1, maxLength: 128, size: 'max' })),
  )
  .map((runs) => {
    const codes = []
    for (let left = columns; left > 0;) {
      const [repeats, bytes] = runs.next().value
      const count = Math.min(bytes.length, left)
      codes.push(
        ...(repeats && count > 1
          ? [257 - count, bytes[0]]
          : [count - 1, ...bytes.subarray(0, count)]),
      )
      left -= count
    }
    return codes
  })

function frameOf(segments: number[][]) {
  const even = segments.map((codes) => Buffer.from(codes.length % 2 ? [...codes, 0] : codes))
  const header = new Uint32Array(16)
  header.set([even.length, ...even.map((_, n) => 64 + Buffer.concat(even.slice(0, n)).length)])
  return Buffer.concat([Buffer.from(header.buffer), ...even])
}

const frame = (bits) =>
  fc
    .array(fc.tuple(row, row), { minLength: bits / 8, maxLength: bits / 8 })
    .map((segments) => frameOf(segments.map((both) => both.flat())))

test.each([8, 16, 32])('frames of %i bits decode as GDCM decodes them', async (bits) => {
  const streams = fc.sample(frame(bits), { seed: 1, numRuns: 40 })
  const format = formatOf(bits, streams.length)
  const expected = await decodeFrames('a.dcm', runLengthSyntax, format, streams)
  expect(decodeRunLengths('a.dcm', format, streams)).toEqual(Buffer.from(toBytes(expected)))
})

test('code 128 is passed over, and a run past the end stays in its frame', () => {
  const streams = [frameOf([[128, 129, 1, 129, 2, 129, 3]]), frameOf([[129, 0, 129, 0, 213, 0]])]
  const expected = Buffer.alloc(600).fill(1, 0, 128).fill(2, 128, 256).fill(3, 256, 300)
  expect(decodeRunLengths('a.dcm', formatOf(8, 2), streams)).toEqual(expected)
})

test('a frame is refused wherever it is cut, and if a segment is short or absent', () => {
  const [whole] = fc.sample(frame(16), { seed: 2, numRuns: 1 })
  const full = [129, 0, 129, 0, 213, 0]
  const cut = Array.from({ length: whole.length - 1 }, (_, end) => whole.subarray(0, end))
  for (const stream of [...cut, frameOf([full.slice(2), full]), frameOf([full])])
    expect(() => decodeRunLengths('a.dcm', formatOf(16), [stream])).toThrow(/a\.dcm/)
})
