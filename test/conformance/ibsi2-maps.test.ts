import { readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { applyFilter } from '../../main/engine/filters/apply'
import { wholeBox } from '../../main/engine/image/box'
import { readVolume } from '../../main/formats/image'
import { noReferenceData, referencePath } from '../support/reference-data'
import { ibsiChoice } from './ibsi2-choices'

describe.skipIf(noReferenceData)('IBSI 2 response maps', () => {
  const cases = noReferenceData
    ? []
    : JSON.parse(readFileSync(referencePath('ibsi2/phase1_filters.json'), 'utf8'))

  test('there are 33', () => expect(cases).toHaveLength(33))

  test.for(cases)('$id ($filter) is within tolerance at every voxel', async (settings) => {
    const image = await readVolume(referencePath('ibsi2', settings.phantom))
    const consensus = await readVolume(referencePath('ibsi2', settings.response_map))
    const [{ voxels }] = applyFilter(ibsiChoice(settings), { image, box: wholeBox(image.grid) })
    const worst = voxels.reduce(
      (most, value, at) => Math.max(most, Math.abs(value - consensus.voxels[at])),
      0,
    )
    expect(voxels).toHaveLength(consensus.voxels.length)
    expect(worst).toBeLessThanOrEqual(settings.tolerance)
  })
})
