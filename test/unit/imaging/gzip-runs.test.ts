import { gunzipSync } from 'node:zlib'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { Random } from '../../../main/engine/statistics/random'
import { deflate } from '../../../main/formats/image/file-bytes'
import { gzipRuns } from '../../../main/formats/image/gzip-runs'
import { toBytes } from '../../../main/formats/image/voxel-bytes'

const random = new Random('gzip')
const noise = (length) => Array.from({ length }, () => random.normal())
const joined = (pieces) => Buffer.concat(Array.from(pieces, (piece) => Buffer.from(piece)))

test('zlib reads back any mixture of runs and noise', () => {
  const stretch = fc.tuple(fc.integer({ min: 0, max: 200 }), fc.constantFrom(0, -1.5, NaN, null))
  const part = fc.tuple(fc.array(stretch, { maxLength: 12 }), fc.nat(3)).map(([stretches, cut]) => {
    const values = stretches.flatMap(([n, value]) =>
      value === null ? noise(n) : Array(n).fill(value),
    )
    const bytes = toBytes(Float32Array.from(values))
    return bytes.subarray(0, Math.max(0, bytes.length - cut))
  })
  fc.assert(
    fc.property(fc.array(part, { maxLength: 3 }), (parts) =>
      gunzipSync(joined(gzipRuns(parts))).equals(Buffer.concat(parts)),
    ),
    { seed: 1, numRuns: 300 },
  )
})

test('a background takes almost no room, and whole numbers are still compressed', () => {
  const tissue = noise(40_000)
  const scan = (values) => toBytes(Float32Array.from([...Array(160_000).fill(-2.5), ...values]))
  const [interpolated, rounded] = [tissue, tissue.map((value) => Math.round(50 * value))].map(scan)
  expect(gunzipSync(joined(deflate(interpolated, 'size'))).equals(interpolated)).toBe(true)
  expect(joined(deflate(interpolated, 'size')).length).toBeLessThan(1.04 * 4 * tissue.length)
  expect(joined(deflate(rounded, 'size')).length).toBeLessThan(0.5 * 4 * tissue.length)
})

test('where speed comes first, voxels that would shrink by less than half are stored', () => {
  const tissue = noise(40_000).map((value) => Math.round(900 + 200 * value))
  const scan = toBytes(Int16Array.from([...Array(160_000).fill(0), ...tissue]))
  const [quick, small] = ['speed', 'size'].map((priority) => joined(deflate(scan, priority)))
  expect(gunzipSync(quick).equals(scan)).toBe(true)
  expect(quick.length / (2 * tissue.length)).toBeCloseTo(1, 1)
  expect(small.length).toBeLessThan(0.85 * quick.length)
})

test('a stream of several pieces is whole', () => {
  const words = Int32Array.from({ length: 3e6 }, (_, at) =>
    at % 1000 < 900 ? Math.imul(at, 2654435761) : 7,
  )
  const pieces = Array.from(gzipRuns([toBytes(words)]), (piece) => Buffer.from(piece))
  expect(pieces.length).toBeGreaterThan(2)
  expect(gunzipSync(Buffer.concat(pieces)).equals(toBytes(words))).toBe(true)
})
