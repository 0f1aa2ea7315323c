import * as z from 'zod'
import { aroundAxis } from '../../image/block'
import { voxelCount } from '../../image/volume'
import { family, featureChoice } from '../family'
import { forEachRun } from '../region'
import type { Sample } from '../sample'
import { aggregationParams } from './aggregation'
import { sizeFeatures } from './size-features'
import { zoneVariants } from './zones'

const features = sizeFeatures(
  { item: 'zone', size: 'zone distance', small: 'small distance', large: 'large distance' },
  {
    small: ['sde', '0GBI'],
    large: ['lde', 'MB4I'],
    low: ['lgze', 'S1RA'],
    high: ['hgze', 'K26C'],
    smallLow: ['sdlge', 'RUVG'],
    smallHigh: ['sdhge', 'DKNJ'],
    largeLow: ['ldlge', 'A7WM'],
    largeHigh: ['ldhge', 'KLTH'],
    levelNonUniformity: ['glnu', 'VFT7'],
    normalisedLevelNonUniformity: ['glnu_norm', '7HP3'],
    sizeNonUniformity: ['zdnu', 'V294'],
    normalisedSizeNonUniformity: ['zdnu_norm', 'IATH'],
    percentage: ['z_perc', 'VIWW'],
    levelVariance: ['gl_var', 'QK93'],
    sizeVariance: ['zd_var', '7WT1'],
    entropy: ['zd_entr', 'GBDU'],
  },
)

/** Steps across faces from each voxel to the outside of the outline: two sweeps along each axis. */
function depthsOf({ outline }: Sample, sliceAxis: number | null): Uint16Array {
  const depths = new Uint16Array(voxelCount(outline.box))
  forEachRun(outline, outline.box, (at, _, length) => depths.fill(0xffff, at, at + length))
  for (let axis = 0; axis < 3; axis++) {
    if (axis === sliceAxis) continue
    const { inner, length } = aroundAxis(outline.box.size, axis)
    for (let first = 0; first < depths.length; first += inner * length) {
      const last = first + inner * (length - 1)
      for (let n = 0; n < inner; n++) {
        depths[first + n] = Math.min(depths[first + n], 1)
        depths[last + n] = Math.min(depths[last + n], 1)
      }
      for (let at = first; at < last; at++) {
        depths[at + inner] = Math.min(depths[at + inner], depths[at] + 1)
      }
      for (let at = last - 1; at >= first; at--)
        depths[at] = Math.min(depths[at], depths[at + inner] + 1)
    }
  }
  return depths
}

export const gldzm = family({
  id: 'gldzm',
  title: 'Grey level distance zone (GLDZM)',
  tag: 'dzm',
  doc: "The share p(i, j) of the Ns connected zones of one grey level i whose nearest voxel lies j steps from the region's outside.",
  params: z.strictObject({ features: featureChoice(features), ...aggregationParams }),
  features,
  variants: (params, context) => zoneVariants(params, context, depthsOf),
})
