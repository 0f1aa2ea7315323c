import fc from 'fast-check'
import { expect, test } from 'vitest'
import { valuesPresent } from '../../../main/engine/image/labels'
import { stretchesOf } from '../../../main/engine/image/stretches'
import { runsOf } from '../../../main/engine/image/runs'
import { countInside, labelMask } from '../../../main/engine/regions/sets'

test('stretches hold every voxel that is not zero, in order, and never touch', () => {
  fc.assert(
    fc.property(
      fc.constantFrom(Uint8Array, Int16Array, Float32Array, Float64Array),
      fc.oneof(fc.nat(300), fc.nat(20_000), fc.constantFrom(4096, 16_384, 16_385)),
      fc.nat(5),
      fc.array(fc.nat(), { maxLength: 8 }),
      (Voxels, length, offset, places) => {
        const voxels = new Voxels(offset + length).subarray(offset)
        for (const place of places)
          voxels.fill(128, place % length, (place % length) + (place % 5) ** 6 + 1)
        const stretches = stretchesOf(voxels)
        const kept = new Voxels(length)
        for (let n = 0; n < stretches.length; n += 2) {
          expect(stretches[n]).toBeGreaterThan(stretches[n - 1] ?? -1)
          kept.set(voxels.subarray(stretches[n], stretches[n + 1]), stretches[n])
        }
        expect(stretches.at(-1) ?? 0).toBeLessThanOrEqual(length)
        expect(kept.every((value, at) => value === voxels[at])).toBe(true)
      },
    ),
    { seed: 5, numRuns: 300 },
  )
})

test('labels are listed and marked alike, wherever a map starts and ends', () => {
  const run = fc.tuple(fc.constantFrom(0, 0, 1, 4, 200, 255), fc.integer({ min: 1, max: 70 }))
  const holds = fc.property(fc.array(run, { minLength: 1 }), fc.nat(4), (runs, offset) => {
    const values = runs.flatMap(([value, length]) => Array(length).fill(value))
    const layer = Uint8Array.from([...Array(offset).fill(9), ...values]).subarray(offset)
    expect(valuesPresent(layer)).toEqual([1, 4, 200, 255].filter((value) => values.includes(value)))
    const labels = [4, 255].map((value) => ({ value, layer: 0 }))
    const { voxels } = labelMask({ grid: { size: [values.length, 1, 1] }, layers: [layer], labels })
    expect([...voxels]).toEqual(values.map((value) => Number(value === 4 || value === 255)))
  })
  fc.assert(holds, { seed: 1 })
})

test('runs hold exactly the voxels of a mask, wherever it starts and whatever marks them', () => {
  const run = fc.tuple(fc.constantFrom(0, 0, 1, 1, 255), fc.integer({ min: 1, max: 70 }))
  const holds = fc.property(
    fc.array(run),
    fc.nat(5),
    fc.integer({ min: 1, max: 40 }),
    (parts, offset, width) => {
      const values = parts.flatMap(([value, length]) => Array(length).fill(value))
      const depth = Math.floor(values.length / (2 * width))
      const voxels = Uint8Array.from([...Array(offset).fill(1), ...values]).subarray(
        offset,
        offset + 2 * width * depth,
      )
      const expected = []
      voxels.forEach((value, at) => {
        const [x, row] = [at % width, Math.floor(at / width)]
        if (value && x > 0 && voxels[at - 1]) expected[expected.length - 1]++
        else if (value) expected.push(x, row % 2, row >> 1, 1)
      })
      expect([...runsOf(voxels, [width, 2, depth])]).toEqual(expected)
      expect(countInside({ voxels })).toBe(voxels.filter(Boolean).length)
    },
  )
  fc.assert(holds, { seed: 5, numRuns: 200 })
})
