import * as z from 'zod'
import { familyDiscretisation } from '../discretisation'
import { family, type Feature, featureChoice, once } from '../family'
import {
  chosenPercentiles,
  type Intensities,
  percentId,
  percentilesParam,
  percents,
  withCodes,
} from './descriptors'
import { Distribution } from './distribution'

function levelsOf(histogram: Uint32Array): Intensities {
  const levels = new Float64Array(histogram.reduce((sum, count) => sum + count, 0))
  let at = 0
  histogram.forEach((count, level) => levels.fill(level, at, (at += count)))
  return { histogram, distribution: new Distribution(levels) }
}

/** The most common level. Ties go to the level nearest the mean, and then to the lower level. */
function mode({ histogram, distribution: { mean } }: Intensities): number {
  return histogram.reduce((best, count, level) => {
    const nearer = Math.abs(level - mean) < Math.abs(best - mean)
    return count > histogram[best] || (count === histogram[best] && nearer) ? level : best
  }, 0)
}

/** The greatest (sign 1) or least (sign -1) slope; differences are one-sided at the two ends. */
function steepest({ histogram }: Intensities, sign: number): { slope: number; level: number } {
  let best = { slope: NaN, level: NaN }
  const last = histogram.length - 1
  for (let level = 1; level <= last && last > 1; level++) {
    const below = Math.max(level - 1, 1)
    const above = Math.min(level + 1, last)
    const slope = (histogram[above] - histogram[below]) / (above - below)
    if (!(sign * slope <= sign * best.slope)) best = { slope, level }
  }
  return best
}

function gradientFeatures(sign: 1 | -1, codes: [string, string]): Feature<Intensities>[] {
  const [id, word] = sign > 0 ? ['max_grad', 'Maximum'] : ['min_grad', 'Minimum']
  const undefinedWhen = 'there is only one grey level'
  return [
    {
      id,
      name: `${word} histogram gradient`,
      ibsi: codes[0],
      doc: `The ${word.toLowerCase()} of (n(i + 1) − n(i − 1)) / 2: the steepest ${sign > 0 ? 'rise' : 'fall'}.`,
      undefinedWhen,
      compute: (measure) => steepest(measure, sign).slope,
    },
    {
      id: `${id}_g`,
      name: `${word} histogram gradient level`,
      ibsi: codes[1],
      doc: `The lowest grey level at which the gradient has its ${word.toLowerCase()}.`,
      undefinedWhen,
      compute: (measure) => steepest(measure, sign).level,
    },
  ]
}

function percentileArea(percent: number): Feature<Intensities> {
  return {
    id: percentId('area_p', percent),
    name: `Percentile area ${percent}`,
    doc: `The share of the histogram up to and including the level of P${percent}.`,
    compute: ({ histogram, distribution }) =>
      histogram
        .subarray(0, Math.floor(distribution.percentile(percent)) + 1)
        .reduce((sum, count) => sum + count, 0) / distribution.values.length,
  }
}

const features: Feature<Intensities>[] = [
  // prettier-ignore
  ...withCodes({
    mean: 'X6K6', var: 'CH89', skew: '88K1', kurt: 'C3I7', median: 'WIFQ', min: '1PR8',
    p10: 'GPMT', p90: 'OZ0C', max: '3NCY', iqr: 'WR0O', range: '5Z3W', mad: 'D2ZX',
    rmad: 'WRZB', medad: '4RNL', cov: 'CWYJ', qcod: 'SLWD', entropy: 'TLU2', uniformity: 'BJ5W',
  }).map(({ pyradiomics: _, ...feature }) => feature),
  {
    id: 'mode',
    name: 'Mode',
    ibsi: 'AMMC',
    doc: 'The most common grey level. In a tie, the level nearest to the mean.',
    compute: mode,
  },
  ...gradientFeatures(1, ['12CE', '8E6O']),
  ...gradientFeatures(-1, ['VQB3', 'RHQZ']),
]

export const histogram = family({
  id: 'histogram',
  version: 1,
  title: 'Intensity histogram',
  shortTitle: 'histogram',
  tag: 'ih',
  doc: 'The distribution of the grey levels x after discretisation, with n(i) voxels at level i.',
  params: z.strictObject({
    features: featureChoice(features),
    percentiles: percentilesParam,
    percentileAreas: percents.describe(
      'For each of these percentiles, report the share of the histogram up to and including its level.',
    ),
    discretise: familyDiscretisation,
  }),
  features,
  addedFeatures: ({ percentiles, percentileAreas }) => [
    ...chosenPercentiles(percentiles),
    ...percentileAreas.map(percentileArea),
  ],
  mappable: true,
  variants: (_, { discretise }) => once((sample) => levelsOf(sample.histogram(discretise))),
})
