import * as z from 'zod'
import { family, type Feature, featureChoice } from '../family'
import { type Sizes, sizes } from './matrices'
import { neighbourhoodParams, neighbourhoodVariants } from './neighbourhood'
import { sizeFeatures } from './size-features'

const shared = sizeFeatures(
  { item: 'voxel', size: 'dependence count', small: 'low dependence', large: 'high dependence' },
  {
    small: ['lde', 'SODN', 'SmallDependenceEmphasis'],
    large: ['hde', 'IMOQ', 'LargeDependenceEmphasis'],
    low: ['lgce', 'TL9H', 'LowGrayLevelEmphasis'],
    high: ['hgce', 'OAE7', 'HighGrayLevelEmphasis'],
    smallLow: ['ldlge', 'EQ3F', 'SmallDependenceLowGrayLevelEmphasis'],
    smallHigh: ['ldhge', 'JA6D', 'SmallDependenceHighGrayLevelEmphasis'],
    largeLow: ['hdlge', 'NBZI', 'LargeDependenceLowGrayLevelEmphasis'],
    largeHigh: ['hdhge', '9QMG', 'LargeDependenceHighGrayLevelEmphasis'],
    levelNonUniformity: ['glnu', 'FP8K', 'GrayLevelNonUniformity'],
    normalisedLevelNonUniformity: ['glnu_norm', '5SPA'],
    sizeNonUniformity: ['dcnu', 'Z87G', 'DependenceNonUniformity'],
    normalisedSizeNonUniformity: ['dcnu_norm', 'OKJI', 'DependenceNonUniformityNormalized'],
    percentage: ['dc_perc', '6XV8'],
    levelVariance: ['gl_var', '1PFV', 'GrayLevelVariance'],
    sizeVariance: ['dc_var', 'DNX2', 'DependenceVariance'],
    entropy: ['dc_entr', 'FCBV', 'DependenceEntropy'],
  },
)

const percentage = {
  name: 'Dependence count percentage',
  doc: 'The share of voxels that are counted, which is always 1.',
}

const features: Feature<Sizes>[] = [
  ...shared.map((feature) => (feature.id === 'dc_perc' ? { ...feature, ...percentage } : feature)),
  {
    id: 'dc_energy',
    name: 'Dependence count energy',
    ibsi: 'CAS9',
    doc: 'Σ p(i, j)². High where most voxels have the same level and dependence.',
    compute: ({ energy }) => energy,
  },
]

export const ngldm = family({
  id: 'ngldm',
  version: 1,
  title: 'Neighbouring grey level dependence (NGLDM, GLDM)',
  shortTitle: 'NGLDM',
  tag: 'ngl',
  pyradiomics: 'gldm',
  doc: 'Of the Ns voxels, the share p(i, j) has grey level i, and j − 1 neighbours of a similar level.',
  params: z.strictObject({
    features: featureChoice(features),
    ...neighbourhoodParams,
    coarseness: z
      .int()
      .min(0)
      .max(4096)
      .default(0)
      .describe('A neighbour is similar if its grey level differs by no more than this.'),
  }),
  features,
  mappable: true,
  variants: (params, context) =>
    neighbourhoodVariants(params, context, (patch, count) =>
      sizes(patch, Math.min(patch.voxelCount, patch.greyLevels * (count + 1)), () => {
        patch.kernel.addDependences(count, params.coarseness)
      }),
    ),
})
