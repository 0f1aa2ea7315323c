import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { resampleNearest } from '../../../main/engine/image/nearest'
import { readVolume } from '../../../main/formats/image'
import { runNetwork } from '../../../main/jobs/preprocessing/brainchop'
import { gyrus } from '../../support/cli'
import { gridOf } from '../../support/generated-image'
import { overlap } from '../../support/misalign'
import { scratchFolder } from '../../support/scratch'

const atlas = (name) => join(import.meta.dirname, '../../../resources/atlas', `${name}.nii.gz`)

test("MindGrab's program starts from its package, and has the options that Gyrus gives it", async () => {
  const { exitCode } = process
  onTestFinished(() => void (process.exitCode = exitCode))
  const volume = { grid: gridOf([1, 1, 1], [1, 1, 1]), voxels: Uint8Array.of(1) }
  // It reads its options in order, and names the first that it does not know.
  const words = ['--mask', '/result.nii', '-o', '/brain.nii', '-backend', 'cpu', '--unknown']
  await expect(runNetwork('mindgrab', volume, words)).rejects.toThrow(/unrecogni.*--unknown/)
})

// The network takes minutes whatever the size of the image.
test.runIf(process.env.GYRUS_SLOW_TESTS)(
  "MindGrab finds the brain of the atlas's head",
  async () => {
    const path = join(scratchFolder(), 'brain.nii.gz')
    expect(gyrus('strip', atlas('head'), path, '--method', 'mindgrab').status).toBe(0)
    const found = await readVolume(path)
    const depth = resampleNearest(await readVolume(atlas('depth')), found.grid).voxels
    const { dice } = overlap(
      found.voxels,
      Uint8Array.from(depth, (quarters) => Number(quarters > 0)),
    )
    expect(dice).toBeGreaterThan(0.9)
  },
  3_600_000,
)
