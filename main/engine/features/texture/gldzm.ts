import * as z from 'zod'
import { voxelCount } from '../../image/volume'
import { family, featureChoice } from '../family'
import { type Region, runStarts } from '../region'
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

const unreached = 0xffff

/** Lowers each depth to one more than its neighbour's, on one side along each axis that is swept. */
function sweep(outline: Region, depths: Uint16Array, sliceAxis: number | null, way: 1 | -1): void {
  const { runs, box } = outline
  const starts = runStarts(outline, box)
  const row = way * box.size[0]
  const slice = row * box.size[1]
  const firstY = way > 0 ? 0 : box.size[1] - 1
  const firstZ = way > 0 ? 0 : box.size[2] - 1
  // An axis that is not swept gives depths too great to count.
  const alongX = sliceAxis === 0 ? unreached : 1
  const alongY = sliceAxis === 1 ? unreached : 1
  const alongZ = sliceAxis === 2 ? unreached : 1
  for (let done = 0; done < starts.length; done++) {
    const n = way > 0 ? done : starts.length - 1 - done
    const hasRow = runs[4 * n + 1] !== firstY
    const hasSlice = runs[4 * n + 2] !== firstZ
    let left = runs[4 * n + 3]
    for (let at = starts[n] + (way > 0 ? 0 : left - 1), depth = 0; left > 0; left--, at += way) {
      const byY = alongY + (hasRow ? depths[at - row] : 0)
      const byZ = alongZ + (hasSlice ? depths[at - slice] : 0)
      depth = Math.min(depth + alongX, byY, byZ, way > 0 ? unreached : depths[at])
      depths[at] = depth
    }
  }
}

/** Steps across faces from each voxel to the outside of the outline (Rosenfeld and Pfaltz, 1966). */
function depthsOf({ outline }: Sample, sliceAxis: number | null): Uint16Array {
  const depths = new Uint16Array(voxelCount(outline.box))
  sweep(outline, depths, sliceAxis, 1)
  sweep(outline, depths, sliceAxis, -1)
  return depths
}

export const gldzm = family({
  id: 'gldzm',
  version: 1,
  title: 'Grey level distance zone (GLDZM)',
  shortTitle: 'GLDZM',
  tag: 'dzm',
  doc: 'Of the Ns zones, the share p(i, j) has grey level i and lies j steps from the edge of the region.',
  params: z.strictObject({ features: featureChoice(features), ...aggregationParams }),
  features,
  variants: (params, context) => zoneVariants(params, context, depthsOf),
})
