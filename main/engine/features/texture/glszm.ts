import * as z from 'zod'
import { family, featureChoice } from '../family'
import { aggregationParams } from './aggregation'
import { sizeFeatures } from './size-features'
import { zoneVariants } from './zones'

const features = sizeFeatures(
  { item: 'zone', size: 'zone size', small: 'small zone', large: 'large zone' },
  {
    small: ['sze', '5QRC', 'SmallAreaEmphasis'],
    large: ['lze', '48P8', 'LargeAreaEmphasis'],
    low: ['lgze', 'XMSY', 'LowGrayLevelZoneEmphasis'],
    high: ['hgze', '5GN9', 'HighGrayLevelZoneEmphasis'],
    smallLow: ['szlge', '5RAI', 'SmallAreaLowGrayLevelEmphasis'],
    smallHigh: ['szhge', 'HW1V', 'SmallAreaHighGrayLevelEmphasis'],
    largeLow: ['lzlge', 'YH51', 'LargeAreaLowGrayLevelEmphasis'],
    largeHigh: ['lzhge', 'J17V', 'LargeAreaHighGrayLevelEmphasis'],
    levelNonUniformity: ['glnu', 'JNSA', 'GrayLevelNonUniformity'],
    normalisedLevelNonUniformity: ['glnu_norm', 'Y1RO', 'GrayLevelNonUniformityNormalized'],
    sizeNonUniformity: ['zsnu', '4JP3', 'SizeZoneNonUniformity'],
    normalisedSizeNonUniformity: ['zsnu_norm', 'VB3A', 'SizeZoneNonUniformityNormalized'],
    percentage: ['z_perc', 'P30P', 'ZonePercentage'],
    levelVariance: ['gl_var', 'BYLV', 'GrayLevelVariance'],
    sizeVariance: ['zs_var', '3NSA', 'ZoneVariance'],
    entropy: ['zs_entr', 'GU8N', 'ZoneEntropy'],
  },
)

export const glszm = family({
  id: 'glszm',
  version: 1,
  title: 'Grey level size zone (GLSZM)',
  shortTitle: 'GLSZM',
  tag: 'szm',
  pyradiomics: 'glszm',
  doc: 'A zone is a connected group of voxels with one grey level. Of the Ns zones, the share p(i, j) has level i and j voxels.',
  params: z.strictObject({ features: featureChoice(features), ...aggregationParams }),
  features,
  mappable: true,
  variants: (params, context) => zoneVariants(params, context),
})
