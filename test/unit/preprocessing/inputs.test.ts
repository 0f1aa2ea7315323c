import { join } from 'node:path'
import { expect, test } from 'vitest'
import { writeVolume } from '../../../main/formats/image'
import { readFirstFrame } from '../../../main/jobs/preprocessing/inputs'
import { storedAdjustment } from '../../../main/store/queries/quality'
import { gridOf } from '../../support/generated-image'
import { scratchFolder } from '../../support/scratch'

test('a volume is read once, and again when its file is replaced', async () => {
  const path = join(scratchFolder(), 'scan.nii')
  const write = (value) =>
    writeVolume(path, { grid: gridOf([2, 2, 2], [1, 1, 1]), voxels: new Int16Array(8).fill(value) })
  await write(1)
  const { voxels } = await readFirstFrame(path)
  expect((await readFirstFrame(path)).voxels).toBe(voxels)
  await write(2)
  expect((await readFirstFrame(path)).voxels[0]).toBe(2)
})

test("a correction that release 0.1.0 stored was made to elastix's registration", () => {
  const adjustment = { translationMm: [1, 2, 3], rotationDegrees: [0, 0, 4] }
  const read = (stored) => storedAdjustment(JSON.stringify(stored))
  expect(read(adjustment)).toEqual({ adjustment, adjustedAfter: 'elastix' })
  expect(read({ ...adjustment, after: 'ITK' })).toEqual({ adjustment, adjustedAfter: 'ITK' })
})
