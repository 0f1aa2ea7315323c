import * as z from 'zod'
import { family, featureChoice } from '../family'
import { directionalParams, directionalVariants } from './directional'
import { glcmFeatures } from './glcm-features'
import { cooccurrences, expectPairs } from './matrices'

const furthest = 20
const component = z.int().min(-furthest).max(furthest)

export const glcm = family({
  id: 'glcm',
  version: 1,
  title: 'Grey level co-occurrence (GLCM)',
  shortTitle: 'GLCM',
  tag: 'cm',
  pyradiomics: 'glcm',
  doc: 'p(i, j) is how often grey level j is a neighbour of grey level i. There are Ng levels, k = |i − j|, and HX and HY are the marginal entropies.',
  params: z.strictObject({
    features: featureChoice(glcmFeatures),
    ...directionalParams,
    distances: z
      .array(z.int().min(1).max(furthest))
      .min(1)
      .default([1])
      .describe(
        'The distances between the voxels of a pair. Each distance gives its own features, but PyRadiomics pools them.',
      ),
    symmetric: z
      .boolean()
      .default(true)
      .describe(
        'Counts each pair in both directions. If off, there are 8 directions in a plane and 26 in 3D.',
      ),
    offsets: z
      .array(
        z
          .tuple([component, component, component])
          .refine((step) => step.some((count) => count !== 0), 'an offset cannot be [0, 0, 0]'),
      )
      .min(1)
      .max(100)
      .describe(
        'Your own offsets instead of the usual directions, in voxels towards left, posterior and superior.',
      )
      .optional(),
  }),
  features: glcmFeatures,
  absentWhen: 'no two voxels of the region lie that step apart',
  mappable: true,
  variants(params, context) {
    const { distances, offsets, symmetric } = params
    const withMcc = context.chosen.includes('mcc')
    return directionalVariants(params, context, {
      distances,
      offsets,
      bothWays: !symmetric,
      weightAt: (lengthMm) => Math.exp(-(lengthMm ** 2)),
      expect: expectPairs,
      matrix(patch, steps, sample) {
        const matrix = cooccurrences(
          patch,
          steps,
          symmetric,
          withMcc ? context.convention : undefined,
        )
        if (matrix && withMcc) matrix.flatRegion = sample.greyLevels(context.discretise).used === 1
        return matrix
      },
    })
  },
})
