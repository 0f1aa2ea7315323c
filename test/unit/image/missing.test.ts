import fc from 'fast-check'
import { expect, test } from 'vitest'
import { fillMissing, hasMissing } from '../../../main/engine/image/missing'
import { gridOf, largestGap } from '../../support/generated-image'

function plainFill(size, values) {
  const index = (at) => [
    at % size[0],
    Math.floor(at / size[0]) % size[1],
    Math.floor(at / (size[0] * size[1])),
  ]
  const touch = (a, b) =>
    index(a).reduce((sum, part, axis) => sum + Math.abs(part - index(b)[axis]), 0) === 1
  while (values.some(Number.isNaN)) {
    values = values.map((value, at, before) => {
      if (!Number.isNaN(value)) return value
      const known = before.filter((other, n) => touch(at, n) && !Number.isNaN(other))
      return known.reduce((sum, other) => sum + other, 0) / known.length
    })
  }
  return values
}

test('gaps are filled a layer at a time, by the mean of the known face neighbours', () => {
  const length = fc.integer({ min: 1, max: 4 })
  const draws = fc.array(fc.nat(99), { minLength: 64, maxLength: 64 })
  const holds = fc.property(fc.tuple(length, length, length), draws, (size, drawn) => {
    const count = size[0] * size[1] * size[2]
    const values = drawn
      .slice(0, count)
      .map((n, at) => (n % 5 === 0 || at === drawn[0] % count ? n : NaN))
    const { voxels } = fillMissing({ grid: gridOf(size), voxels: Float32Array.from(values) })
    expect(voxels.some(Number.isNaN)).toBe(false)
    expect(largestGap(voxels, plainFill(size, values))).toBeLessThan(1e-12)
  })
  fc.assert(holds, { seed: 1 })
})

test.each([NaN, Infinity, -Infinity])(
  '%d is found at any place, and the largest numbers are not missing',
  (gap) => {
    const voxels = new Float64Array(11).fill(-Number.MAX_VALUE)
    expect(hasMissing(voxels)).toBe(false)
    for (let at = 0; at < voxels.length; at++) expect(hasMissing(voxels.with(at, gap))).toBe(true)
  },
)
