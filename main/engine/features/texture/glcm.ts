import * as z from 'zod'
import { family, featureChoice } from '../family'
import { directionalParams, directionalVariants } from './directional'
import { glcmFeatures } from './glcm-features'
import { cooccurrences } from './matrices'

const furthest = 20
const component = z.int().min(-furthest).max(furthest)

export const glcm = family({
  id: 'glcm',
  version: 1,
  title: 'Grey level co-occurrence (GLCM)',
  shortTitle: 'GLCM',
  tag: 'cm',
  pyradiomics: 'glcm',
  doc: 'How often level j lies one step from level i: p(i, j), over Ng levels, with k = |i − j| and marginal entropies HX and HY.',
  params: z.strictObject({
    features: featureChoice(glcmFeatures),
    ...directionalParams,
    distances: z
      .array(z.int().min(1).max(furthest))
      .min(1)
      .default([1])
      .describe(
        'Lengths of the step, in voxels. Each has its own columns; PyRadiomics pools them.',
      ),
    symmetric: z
      .boolean()
      .default(true)
      .describe(
        'Count each pair both ways. Otherwise opposite directions differ: 8 in a plane, 26 in 3D.',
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
        'Steps to use in place of the usual directions, in voxels towards left, posterior and superior.',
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
