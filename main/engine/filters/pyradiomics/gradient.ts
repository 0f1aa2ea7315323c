import * as z from 'zod'
import { filter } from '../filter'
import { gradientMagnitude } from '../linear/differences'

export const gradient = filter({
  id: 'gradient',
  version: 1,
  titles: [[/^gradient$/, 'gradient']],
  doc: "PyRadiomics' Gradient image: the length of the gradient, by central differences.",
  params: z.strictObject({
    useSpacing: z.boolean().default(true).describe('Takes differences per mm and not per voxel.'),
  }),
  fileAxes: true,
  lists: true,
  names: () => ['gradient'],
  reach: () => [1, 1, 1],
  *apply(input, { useSpacing }) {
    yield gradientMagnitude(
      input,
      input.image.grid.spacingMm.map((mm) => (useSpacing ? 0.5 / mm : 0.5)),
    )
  },
})
