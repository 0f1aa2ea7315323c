import * as z from 'zod'
import type { Feature } from '../family'
import type { Distribution } from './distribution'

/** A measure that statistics and the histogram share: of the values, or of their grey levels. */
export interface Intensities {
  readonly distribution: Distribution
  readonly histogram: Uint32Array
}

type Descriptor = Omit<Feature<Intensities>, 'id' | 'ibsi'>

const oneVoxel = 'the region is a single voxel'

/** Both conventions define the skewness and kurtosis of a constant region as 0. */
function ofSpread(distribution: Distribution, value: number): number {
  if (distribution.values.length < 2) return NaN
  return distribution.moments.variance === 0 ? 0 : value
}

export const descriptors = {
  mean: {
    name: 'Mean',
    pyradiomics: 'Mean',
    doc: 'μ = Σ x / N.',
    compute: ({ distribution }) => distribution.mean,
  },
  var: {
    name: 'Variance',
    pyradiomics: 'Variance',
    doc: 'σ² = Σ (x − μ)² / N. The spread about the mean.',
    compute: ({ distribution }) => distribution.moments.variance,
  },
  skew: {
    name: 'Skewness',
    pyradiomics: 'Skewness',
    doc: 'Σ (x − μ)³ / (N σ³). Positive where the long tail is bright; 0 for a flat region.',
    undefinedWhen: oneVoxel,
    compute: ({ distribution: d }) => ofSpread(d, d.moments.third / d.moments.variance ** 1.5),
  },
  kurt: {
    name: 'Kurtosis',
    pyradiomics: 'Kurtosis',
    doc: 'Σ (x − μ)⁴ / (N σ⁴) − 3; PyRadiomics does not subtract 3. High with heavy tails; 0 for a flat region.',
    undefinedWhen: oneVoxel,
    compute: ({ distribution: d }, convention) =>
      ofSpread(d, d.moments.fourth / d.moments.variance ** 2 - (convention === 'ibsi' ? 3 : 0)),
  },
  median: {
    name: 'Median',
    pyradiomics: 'Median',
    doc: 'P50, the middle value.',
    compute: ({ distribution }) => distribution.percentile(50),
  },
  min: {
    name: 'Minimum',
    pyradiomics: 'Minimum',
    doc: 'The lowest value.',
    compute: ({ distribution }) => distribution.min,
  },
  p10: { ...percentile(10), pyradiomics: '10Percentile' },
  p90: { ...percentile(90), pyradiomics: '90Percentile' },
  max: {
    name: 'Maximum',
    pyradiomics: 'Maximum',
    doc: 'The highest value.',
    compute: ({ distribution }) => distribution.max,
  },
  iqr: {
    name: 'Interquartile range',
    pyradiomics: 'InterquartileRange',
    doc: 'P75 − P25. The spread of the middle half.',
    compute: ({ distribution: d }) => d.percentile(75) - d.percentile(25),
  },
  range: {
    name: 'Range',
    pyradiomics: 'Range',
    doc: 'The maximum minus the minimum.',
    compute: ({ distribution: d }) => d.max - d.min,
  },
  mad: {
    name: 'Mean absolute deviation',
    pyradiomics: 'MeanAbsoluteDeviation',
    doc: 'Σ |x − μ| / N. Less sensitive to outliers than the variance.',
    compute: ({ distribution }) => distribution.moments.meanDeviation,
  },
  rmad: {
    name: 'Robust mean absolute deviation',
    pyradiomics: 'RobustMeanAbsoluteDeviation',
    doc: 'The mean absolute deviation of the values from P10 to P90.',
    undefinedWhen: 'no value lies between the 10th and 90th percentiles',
    compute: ({ distribution: d }) => d.deviationWithin(d.percentile(10), d.percentile(90)),
  },
  medad: {
    name: 'Median absolute deviation',
    doc: 'Σ |x − P50| / N. The mean distance from the median.',
    compute: ({ distribution: d }) => d.deviationWithin(d.min, d.max, d.percentile(50)),
  },
  cov: {
    name: 'Coefficient of variation',
    doc: 'σ / μ. The spread relative to the mean.',
    undefinedWhen: 'the mean is 0',
    compute: ({ distribution: d }) => Math.sqrt(d.moments.variance) / d.mean,
  },
  qcod: {
    name: 'Quartile coefficient of dispersion',
    doc: '(P75 − P25) / (P75 + P25). A robust relative spread.',
    undefinedWhen: 'the quartiles sum to 0',
    compute: ({ distribution: d }) =>
      (d.percentile(75) - d.percentile(25)) / (d.percentile(75) + d.percentile(25)),
  },
  entropy: {
    name: 'Entropy',
    pyradiomics: 'Entropy',
    doc: '−Σ p(i) log₂ p(i) over the grey levels. High where many levels are equally common.',
    compute: ({ histogram }) => sumOverShares(histogram, (p) => p * Math.log2(1 / p)),
  },
  uniformity: {
    name: 'Uniformity',
    pyradiomics: 'Uniformity',
    doc: 'Σ p(i)² over the grey levels. High where one level dominates.',
    compute: ({ histogram }) => sumOverShares(histogram, (p) => p * p),
  },
} satisfies Record<string, Descriptor>

function sumOverShares(histogram: Uint32Array, term: (share: number) => number): number {
  const total = histogram.reduce((sum, count) => sum + count, 0)
  return histogram.reduce((sum, count) => (count > 0 ? sum + term(count / total) : sum), 0)
}

/** Descriptors as one family's features, in the order of their IBSI codes. */
export function withCodes(
  codes: Partial<Record<keyof typeof descriptors, string>>,
): Feature<Intensities>[] {
  return Object.entries(codes).map(([id, ibsi]) => ({
    id,
    ibsi,
    ...descriptors[id as keyof typeof descriptors],
  }))
}

export function percentile(percent: number): Descriptor {
  return {
    name: `Percentile ${percent}`,
    doc: `P${percent}, interpolated between the two nearest ranks.`,
    compute: ({ distribution }) => distribution.percentile(percent),
  }
}

export function percentId(prefix: string, percent: number): string {
  return `${prefix}${String(percent).replace('.', '_')}`
}

export const percents = z.array(z.number().min(0).max(100)).max(200).default([])

export const percentilesParam = percents.describe('More percentiles to report, from 0 to 100.')

export function chosenPercentiles(chosen: readonly number[]): Feature<Intensities>[] {
  return chosen.map((percent) => ({ id: percentId('p', percent), ...percentile(percent) }))
}
