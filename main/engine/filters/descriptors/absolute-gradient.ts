import * as z from 'zod'
import { evenReach, filter } from '../filter'
import { gradientMagnitude } from '../linear/differences'
import { dimensions, plane } from '../params'

export const absoluteGradient = filter({
  id: 'absolute-gradient',
  version: 1,
  titles: [[/^absolute-gradient(-3D)?$/, 'absolute gradient$1']],
  doc: "The gradient's length, from the differences between a voxel's opposite neighbours. These differences are not halved or divided by the voxel size.",
  params: z.strictObject({ dimensions: dimensions(2), plane }),
  lists: true,
  names: ({ dimensions }) => [dimensions === 3 ? 'absolute-gradient-3D' : 'absolute-gradient'],
  reach: ({ dimensions }) => evenReach(1, dimensions),
  *apply(input, { dimensions }) {
    yield gradientMagnitude(input, Array<number>(dimensions).fill(1))
  },
})
