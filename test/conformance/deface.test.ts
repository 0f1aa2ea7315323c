import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { indexToWorld } from '../../main/engine/image/geometry'
import { readVolume } from '../../main/formats/image'
import { emptyWorkspace } from '../support/cohort'
import { noReferenceData, referencePath } from '../support/reference-data'

test.skipIf(noReferenceData)(
  'a stored head loses its face, and no voxel of its brain',
  async () => {
    const [headPath, brainPath] = ['atlasImage', 'atlasMask'].map((name) =>
      referencePath(`raw_heads/swiss_atlas/${name}.mha`),
    )
    const { invoke, importText, path } = await emptyWorkspace()
    await importText(`patient,t1\nP1,${headPath}\n`)
    expect([await invoke('cohorts.deface', {}), await invoke('cohorts.deface', {})]).toEqual([1, 0])
    // The same source again is no other scan, and does not bring the face back.
    await importText(`patient,t1\nP1,${headPath}\n`)

    const stored = readdirSync(join(path, 'volumes'))
    expect(stored).toHaveLength(1)
    const [before, after, brain] = await Promise.all(
      [headPath, join(path, 'volumes', stored[0]), brainPath].map(readVolume),
    )
    expect(
      brain.voxels.some((inside, at) => inside && after.voxels[at] !== before.voxels[at]),
    ).toBe(false)

    // The nose and lips are the tissue that lies further forward than any of the brain, and below its middle.
    const [width, height] = before.grid.size
    const pointOf = (at) =>
      indexToWorld(before.grid, [
        at % width,
        Math.floor(at / width) % height,
        Math.floor(at / width / height),
      ])
    const sample = Array.from({ length: 100_000 }, (_, n) => (n * 7919) % before.voxels.length)
    const inBrain = sample.filter((at) => brain.voxels[at]).map(pointOf)
    const frontMm = Math.min(...inBrain.map(([, y]) => y))
    const middleMm = inBrain.reduce((sum, [, , z]) => sum + z, 0) / inBrain.length
    const face = sample.filter(
      (at) =>
        before.voxels[at] > 0 && pointOf(at)[1] < frontMm - 10 && pointOf(at)[2] < middleMm - 20,
    )
    expect(face.length).toBeGreaterThan(50)
    expect(face.filter((at) => after.voxels[at] !== 0)).toEqual([])
  },
  120_000,
)
