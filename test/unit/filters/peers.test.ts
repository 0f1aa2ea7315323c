import { expect, test } from 'vitest'
import { applyFilter } from '../../../main/engine/filters/apply'
import { wholeBox } from '../../../main/engine/image/box'
import { generatedImage, largestGap, summary } from '../../support/generated-image'
import cases from './peer-responses.json'

// PyRadiomics holds LoG and Gradient images as float32, hence their wider tolerances.
test.for(cases)('$choice matches $source', ({ size, spacingMm, choice, tolerance, responses }) => {
  const image = generatedImage(size, spacingMm)
  const ours = [...applyFilter(choice, { image, box: wholeBox(image.grid) })]
  expect(ours.map(({ name }) => name)).toEqual(Object.keys(responses))
  for (const { name, voxels } of ours) {
    const expected = responses[name]
    expect
      .soft(largestGap(summary(voxels, 6), expected) / expected.at(-1), name)
      .toBeLessThan(tolerance)
  }
})
