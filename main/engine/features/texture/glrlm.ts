import * as z from 'zod'
import type { Vec3 } from '../../image/volume'
import { family, featureChoice } from '../family'
import { directionalParams, directionalVariants } from './directional'
import { sizes } from './matrices'
import type { Patch } from './patch'
import { sizeFeatures } from './size-features'

const features = sizeFeatures(
  { item: 'run', size: 'run length', small: 'short run', large: 'long run' },
  {
    small: ['sre', '22OV', 'ShortRunEmphasis'],
    large: ['lre', 'W4KF', 'LongRunEmphasis'],
    low: ['lgre', 'V3SW', 'LowGrayLevelRunEmphasis'],
    high: ['hgre', 'G3QZ', 'HighGrayLevelRunEmphasis'],
    smallLow: ['srlge', 'HTZT', 'ShortRunLowGrayLevelEmphasis'],
    smallHigh: ['srhge', 'GD3A', 'ShortRunHighGrayLevelEmphasis'],
    largeLow: ['lrlge', 'IVPO', 'LongRunLowGrayLevelEmphasis'],
    largeHigh: ['lrhge', '3KUM', 'LongRunHighGrayLevelEmphasis'],
    levelNonUniformity: ['glnu', 'R5YN', 'GrayLevelNonUniformity'],
    normalisedLevelNonUniformity: ['glnu_norm', 'OVBL', 'GrayLevelNonUniformityNormalized'],
    sizeNonUniformity: ['rlnu', 'W92Y', 'RunLengthNonUniformity'],
    normalisedSizeNonUniformity: ['rlnu_norm', 'IC23', 'RunLengthNonUniformityNormalized'],
    percentage: ['r_perc', '9ZK5', 'RunPercentage'],
    levelVariance: ['gl_var', '8CE5', 'GrayLevelVariance'],
    sizeVariance: ['rl_var', 'SXLW', 'RunVariance'],
    entropy: ['rl_entr', 'HJ9O', 'RunEntropy'],
  },
)

/** Whether any line in a direction meets the region twice. PyRadiomics drops the other directions. */
function meetsTwice({ levels, box }: Patch, [dx, dy, dz]: Vec3): boolean {
  const { start, size } = box
  const {
    voxels,
    size: [width, height],
  } = levels
  const inside = (x: number, y: number, z: number): boolean =>
    voxels[start[0] + x + width * (start[1] + y + height * (start[2] + z))] > 0
  for (let z = 0; z < size[2]; z++) {
    for (let y = 0; y < size[1]; y++) {
      for (let x = 0; x < size[0]; x++) {
        if (!inside(x, y, z)) continue
        for (let u = x + dx, v = y + dy, w = z + dz; ; u += dx, v += dy, w += dz) {
          if (Math.min(u, v, w) < 0 || u >= size[0] || v >= size[1] || w >= size[2]) break
          if (inside(u, v, w)) return true
        }
      }
    }
  }
  return false
}

export const glrlm = family({
  id: 'glrlm',
  version: 1,
  title: 'Grey level run length (GLRLM)',
  shortTitle: 'GLRLM',
  tag: 'rlm',
  pyradiomics: 'glrlm',
  doc: 'A run is a straight line of voxels with one grey level. Of the Ns runs, the share p(i, j) has level i and length j.',
  params: z.strictObject({ features: featureChoice(features), ...directionalParams }),
  features,
  absentWhen: 'no line in that direction meets the region twice',
  mappable: true,
  variants: (params, context) =>
    directionalVariants(params, context, {
      distances: [1],
      bothWays: false,
      weightAt: (lengthMm) => lengthMm,
      matrix(patch, { steps, weights }) {
        const longest = Math.max(...patch.box.size)
        const maxCells = Math.min(patch.greyLevels * longest, patch.voxelCount * steps.length)
        let passes = 0
        const matrix = sizes(patch, maxCells, () => {
          steps.forEach((step, n) => {
            const offset = Math.abs(patch.offsetOf(step))
            if (!patch.kernel.addRuns(offset, weights[n], context.convention === 'pyradiomics')) {
              if (!meetsTwice(patch, step)) return
              patch.kernel.addRuns(offset, weights[n], false)
            }
            passes += weights[n]
          })
        })
        // A merged matrix has seen each voxel once in each direction.
        if (matrix) matrix.voxelCount *= passes
        return matrix
      },
    }),
})
