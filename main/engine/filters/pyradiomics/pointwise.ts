import * as z from 'zod'
import { readBlock } from '../../image/block'
import { type Filter, filter, wholeImage } from '../filter'

/** A function of each intensity, scaled by the largest absolute intensity in the whole image. */
function pointwise(
  id: string,
  title: string,
  formula: string,
  scaled: (largest: number) => (value: number) => number,
): Filter {
  return filter({
    id,
    version: 1,
    titles: [[new RegExp(`^${id}$`), title]],
    doc: `PyRadiomics' image of this name: ${formula}, where m is the largest |x| in the whole image.`,
    params: z.strictObject({}),
    fileAxes: true,
    names: () => [id],
    reach: () => wholeImage,
    *apply({ image, box }) {
      const { voxels } = image
      let largest = 0
      for (let at = 0; at < voxels.length; at++)
        if (Math.abs(voxels[at]) > largest) largest = Math.abs(voxels[at])
      const transform = scaled(largest)
      const values = readBlock(image, box, 'nearest')
      for (let at = 0; at < values.length; at++) values[at] = transform(values[at])
      yield values
    },
  })
}

export const square = pointwise('square', 'squared', 'x² / m', (largest) => {
  const scale = 1 / Math.sqrt(largest)
  return (x) => (scale * x) ** 2
})

export const squareRoot = pointwise(
  'squareroot',
  'square root',
  '√(m |x|) with the sign of x',
  (largest) => (x) => Math.sign(x) * Math.sqrt(Math.abs(x) * largest),
)

export const logarithm = pointwise(
  'logarithm',
  'logarithm',
  'm ln(|x| + 1) / ln(m + 1) with the sign of x',
  (largest) => {
    const scale = largest / Math.log(largest + 1)
    return (x) => Math.sign(x) * Math.log(Math.abs(x) + 1) * scale
  },
)

export const exponential = pointwise(
  'exponential',
  'exponential',
  'exp(x ln(m) / m)',
  (largest) => {
    const scale = Math.log(largest) / largest
    return (x) => Math.exp(scale * x)
  },
)
