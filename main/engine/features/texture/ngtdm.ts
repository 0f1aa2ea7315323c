import * as z from 'zod'
import { family, type Feature, featureChoice } from '../family'
import { neighbourhoodParams, neighbourhoodVariants } from './neighbourhood'
import type { Patch } from './patch'

/** Sums over the levels that occur, and over their ordered pairs. */
interface Tones {
  readonly voxels: number
  readonly levels: number
  /** Σ s(i). */
  readonly difference: number
  /** Σ p(i) s(i). */
  readonly weightedDifference: number
  /** Σ p(i) p(j) (i - j)². */
  readonly spread: number
  /** Σ |i p(i) - j p(j)|. */
  readonly imbalance: number
  /** Σ |i - j| (p(i) s(i) + p(j) s(j)) / (p(i) + p(j)). */
  readonly complexity: number
  /** Σ (p(i) + p(j)) (i - j)². */
  readonly separation: number
}

function tonesOf({ tones, greyLevels }: Patch): Tones | null {
  const present: number[] = []
  let voxels = 0
  let difference = 0
  let weighted = 0
  let spread = 0
  let imbalance = 0
  let complexity = 0
  let separation = 0
  for (let i = 1; i <= greyLevels; i++) {
    const ni = tones[2 * i]
    if (ni === 0) continue
    const si = tones[2 * i + 1]
    voxels += ni
    difference += si
    weighted += ni * si
    for (const j of present) {
      const nj = tones[2 * j]
      spread += ni * nj * (i - j) * (i - j)
      imbalance += Math.abs(i * ni - j * nj)
      complexity += ((i - j) * (ni * si + nj * tones[2 * j + 1])) / (ni + nj)
      separation += (ni + nj) * (i - j) * (i - j)
    }
    present.push(i)
  }
  if (voxels < 2) return null
  return {
    voxels,
    levels: present.length,
    difference,
    weightedDifference: weighted / voxels,
    spread: (2 * spread) / voxels ** 2,
    imbalance: (2 * imbalance) / voxels,
    complexity: 2 * complexity,
    separation: (2 * separation) / voxels,
  }
}

const features: Feature<Tones>[] = [
  {
    id: 'coarseness',
    name: 'Coarseness',
    ibsi: 'QCDE',
    pyradiomics: 'Coarseness',
    doc: '1 / Σ p(i) s(i), or 10⁶ for a flat region. High where the level changes slowly.',
    compute: ({ weightedDifference }) => (weightedDifference > 0 ? 1 / weightedDifference : 1e6),
  },
  {
    id: 'contrast',
    name: 'Contrast',
    ibsi: '65HE',
    pyradiomics: 'Contrast',
    doc: 'Σ p(i) p(j) (i − j)² / (Ng (Ng − 1)) × Σ s(i) / N. High with a wide range and quick changes.',
    compute: ({ spread, levels, difference, voxels }) =>
      levels > 1 ? (spread / (levels * (levels - 1))) * (difference / voxels) : 0,
  },
  {
    id: 'busyness',
    name: 'Busyness',
    ibsi: 'NQ30',
    pyradiomics: 'Busyness',
    doc: 'Σ p(i) s(i) / Σ |i p(i) − j p(j)|. High where the level changes from voxel to voxel.',
    compute: ({ weightedDifference, imbalance }) =>
      imbalance > 0 ? weightedDifference / imbalance : 0,
  },
  {
    id: 'complexity',
    name: 'Complexity',
    ibsi: 'HDEZ',
    pyradiomics: 'Complexity',
    doc: 'Σ |i − j| (p(i) s(i) + p(j) s(j)) / (p(i) + p(j)) / N. High with many levels and many edges.',
    compute: ({ complexity, voxels }) => complexity / voxels,
  },
  {
    id: 'strength',
    name: 'Strength',
    ibsi: '1X9X',
    pyradiomics: 'Strength',
    doc: 'Σ (p(i) + p(j)) (i − j)² / Σ s(i). High where large patches stand out clearly.',
    compute: ({ separation, difference }) => (difference > 0 ? separation / difference : 0),
  },
]

export const ngtdm = family({
  id: 'ngtdm',
  version: 1,
  title: 'Neighbourhood grey tone difference (NGTDM)',
  shortTitle: 'NGTDM',
  tag: 'ngt',
  pyradiomics: 'ngtdm',
  doc: 'Ng grey levels occur in the N voxels, and p(i) is the share of level i. s(i) sums the absolute difference between each voxel of level i and the mean of its neighbours.',
  params: z.strictObject({ features: featureChoice(features), ...neighbourhoodParams }),
  features,
  absentWhen: 'no voxel has a neighbour in the region',
  mappable: true,
  variants: (params, context) =>
    neighbourhoodVariants(params, context, (patch, count) => {
      patch.kernel.sumToneDifferences(count, context.convention === 'pyradiomics')
      return tonesOf(patch)
    }),
})
