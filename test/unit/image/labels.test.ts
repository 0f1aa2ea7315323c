import fc from 'fast-check'
import { expect, test } from 'vitest'
import { stretchesOf } from '../../../main/engine/image/labels'

test('stretches hold every voxel that is not zero, in order, and never touch', () => {
  fc.assert(
    fc.property(
      fc.constantFrom(Uint8Array, Int16Array, Float32Array, Float64Array),
      fc.nat(300),
      fc.nat(5),
      fc.array(fc.nat(), { maxLength: 8 }),
      (Voxels, length, offset, places) => {
        const voxels = new Voxels(offset + length).subarray(offset)
        for (const place of places) voxels[place % length] = 128
        const stretches = stretchesOf(voxels)
        const kept = new Voxels(length)
        for (let n = 0; n < stretches.length; n += 2) {
          expect(stretches[n]).toBeGreaterThan(stretches[n - 1] ?? -1)
          kept.set(voxels.subarray(stretches[n], stretches[n + 1]), stretches[n])
        }
        expect(kept).toEqual(voxels)
      },
    ),
    { seed: 5, numRuns: 300 },
  )
})
