import type { Convention } from '../convention'
import type { Feature } from '../family'
import type { Cooccurrences } from './matrices'

const flat = 'every pair has the same grey level'

function covariance({ row, column, sum }: Cooccurrences): number {
  return (sum.variance - row.variance - column.variance) / 2
}

function contrast({ difference }: Cooccurrences): number {
  return difference.variance + difference.mean * difference.mean
}

/** HXY1 and HXY2 both equal HX + HY, so both information measures of correlation use this value. */
function mutualInformation({ row, column, entropy }: Cooccurrences): number {
  const information = row.entropy + column.entropy - entropy
  // Smaller values are rounding error, which the second measure's square root would magnify.
  return information > 1e-13 ? information : 0
}

/** PyRadiomics gives a number where the definition divides by zero. */
function whenFlat(convention: Convention, value: number): number {
  return convention === 'pyradiomics' ? value : NaN
}

export const glcmFeatures: Feature<Cooccurrences>[] = [
  {
    id: 'joint_max',
    name: 'Joint maximum',
    ibsi: 'GYBY',
    pyradiomics: 'MaximumProbability',
    doc: 'max p(i, j). High where one pair of levels dominates.',
    compute: ({ maximum }) => maximum,
  },
  {
    id: 'joint_avg',
    name: 'Joint average',
    ibsi: '60VM',
    pyradiomics: 'JointAverage',
    doc: 'μ = Σ i p(i, j). The mean level of the pairs.',
    compute: ({ row }) => row.mean,
  },
  {
    id: 'joint_var',
    name: 'Joint variance',
    ibsi: 'UR99',
    pyradiomics: 'SumSquares',
    doc: 'Σ (i − μ)² p(i, j). The variance of the levels of the pairs.',
    compute: ({ row }) => row.variance,
  },
  {
    id: 'joint_entr',
    name: 'Joint entropy',
    ibsi: 'TU9B',
    pyradiomics: 'JointEntropy',
    doc: 'HXY = −Σ p(i, j) log₂ p(i, j). High where neighbouring levels are unpredictable.',
    compute: ({ entropy }) => entropy,
  },
  {
    id: 'diff_avg',
    name: 'Difference average',
    ibsi: 'TF7R',
    pyradiomics: 'DifferenceAverage',
    doc: 'The mean of k = |i − j|. High where neighbours differ.',
    compute: ({ difference }) => difference.mean,
  },
  {
    id: 'diff_var',
    name: 'Difference variance',
    ibsi: 'D3YU',
    pyradiomics: 'DifferenceVariance',
    doc: 'The variance of k. High where smooth and rough parts mix.',
    compute: ({ difference }) => difference.variance,
  },
  {
    id: 'diff_entr',
    name: 'Difference entropy',
    ibsi: 'NTRS',
    pyradiomics: 'DifferenceEntropy',
    doc: 'The entropy of k. High where differences of many sizes occur.',
    compute: ({ difference }) => difference.entropy,
  },
  {
    id: 'sum_avg',
    name: 'Sum average',
    ibsi: 'ZGXS',
    pyradiomics: 'SumAverage',
    doc: 'The mean of i + j: twice the joint average of a symmetric matrix.',
    compute: ({ sum }) => sum.mean,
  },
  {
    id: 'sum_var',
    name: 'Sum variance',
    ibsi: 'OEEB',
    doc: 'The variance of i + j, which equals the cluster tendency.',
    compute: ({ sum }) => sum.variance,
  },
  {
    id: 'sum_entr',
    name: 'Sum entropy',
    ibsi: 'P6QZ',
    pyradiomics: 'SumEntropy',
    doc: 'The entropy of i + j. High where pairs of all brightnesses occur.',
    compute: ({ sum }) => sum.entropy,
  },
  {
    id: 'energy',
    name: 'Angular second moment',
    ibsi: '8ZQL',
    pyradiomics: 'JointEnergy',
    doc: 'Σ p(i, j)². High where a few pairs of levels recur.',
    compute: ({ energy }) => energy,
  },
  {
    id: 'contrast',
    name: 'Contrast',
    ibsi: 'ACUI',
    pyradiomics: 'Contrast',
    doc: 'Σ (i − j)² p(i, j). High where neighbouring voxels differ strongly.',
    compute: contrast,
  },
  {
    id: 'dissimilarity',
    name: 'Dissimilarity',
    ibsi: '8S9J',
    doc: 'Σ |i − j| p(i, j), which equals the difference average.',
    compute: ({ difference }) => difference.mean,
  },
  {
    id: 'inv_diff',
    name: 'Inverse difference',
    ibsi: 'IB1Z',
    pyradiomics: 'Id',
    doc: 'Σ p(i, j) / (1 + k), also called homogeneity. High where neighbours are similar.',
    compute: ({ inverseDifference }) => inverseDifference,
  },
  {
    id: 'inv_diff_norm',
    name: 'Normalised inverse difference',
    ibsi: 'NDRX',
    pyradiomics: 'Idn',
    doc: 'Σ p(i, j) / (1 + k / Ng). Homogeneity relative to the number of levels.',
    compute: ({ normalisedInverseDifference }) => normalisedInverseDifference,
  },
  {
    id: 'inv_diff_mom',
    name: 'Inverse difference moment',
    ibsi: 'WF0Z',
    pyradiomics: 'Idm',
    doc: 'Σ p(i, j) / (1 + k²). Homogeneity that falls faster with the difference.',
    compute: ({ inverseDifferenceMoment }) => inverseDifferenceMoment,
  },
  {
    id: 'inv_diff_mom_norm',
    name: 'Normalised inverse difference moment',
    ibsi: '1QCO',
    pyradiomics: 'Idmn',
    doc: 'Σ p(i, j) / (1 + k² / Ng²). The inverse difference moment, relative to the number of levels.',
    compute: ({ normalisedInverseDifferenceMoment }) => normalisedInverseDifferenceMoment,
  },
  {
    id: 'inv_var',
    name: 'Inverse variance',
    ibsi: 'E8JP',
    pyradiomics: 'InverseVariance',
    doc: 'Σ p(i, j) / k² over k > 0. High where neighbours differ, but only slightly.',
    compute: ({ inverseVariance }) => inverseVariance,
  },
  {
    id: 'corr',
    name: 'Correlation',
    ibsi: 'NI2N',
    pyradiomics: 'Correlation',
    doc: "Pearson's correlation of i and j. Near 1 where levels change slowly.",
    undefinedWhen: flat,
    compute: (matrix, convention) => {
      const spread = Math.sqrt(matrix.row.variance * matrix.column.variance)
      return spread > 0 ? covariance(matrix) / spread : whenFlat(convention, 1)
    },
  },
  {
    id: 'auto_corr',
    name: 'Autocorrelation',
    ibsi: 'QWB0',
    pyradiomics: 'Autocorrelation',
    doc: 'Σ i j p(i, j). High where bright voxels lie together.',
    compute: (matrix) => covariance(matrix) + matrix.row.mean * matrix.column.mean,
  },
  {
    id: 'clust_tend',
    name: 'Cluster tendency',
    ibsi: 'DG8W',
    pyradiomics: 'ClusterTendency',
    doc: 'Σ (i + j − μi − μj)² p(i, j). High where similar levels form patches.',
    compute: ({ sum }) => sum.variance,
  },
  {
    id: 'clust_shade',
    name: 'Cluster shade',
    ibsi: '7NFM',
    pyradiomics: 'ClusterShade',
    doc: 'Σ (i + j − μi − μj)³ p(i, j). Positive where the unusual patches are bright.',
    compute: ({ sum }) => sum.thirdMoment,
  },
  {
    id: 'clust_prom',
    name: 'Cluster prominence',
    ibsi: 'AE86',
    pyradiomics: 'ClusterProminence',
    doc: 'Σ (i + j − μi − μj)⁴ p(i, j). High where some patches lie far from the mean.',
    compute: ({ sum }) => sum.fourthMoment,
  },
  {
    id: 'info_corr1',
    name: 'Information correlation 1',
    ibsi: 'R8DG',
    pyradiomics: 'Imc1',
    doc: '(HXY − HX − HY) / max(HX, HY). From 0 for independent neighbours to −1.',
    undefinedWhen: flat,
    compute: (matrix, convention) => {
      const greater = Math.max(matrix.row.entropy, matrix.column.entropy)
      return greater > 0 ? -mutualInformation(matrix) / greater : whenFlat(convention, 0)
    },
  },
  {
    id: 'info_corr2',
    name: 'Information correlation 2',
    ibsi: 'JN9H',
    pyradiomics: 'Imc2',
    doc: '√(1 − exp(−2 (HX + HY − HXY))). From 0 for independent neighbours towards 1.',
    compute: (matrix) => Math.sqrt(1 - Math.exp(-2 * mutualInformation(matrix))),
  },
  {
    id: 'mcc',
    name: 'Maximal correlation coefficient',
    pyradiomics: 'MCC',
    doc: 'The second singular value of p(i, j) / √(p(i) p(j)): the greatest correlation under any renumbering of the levels.',
    undefinedWhen: flat,
    compute: (matrix, convention) =>
      matrix.flatRegion ? whenFlat(convention, 1) : matrix.maximalCorrelation,
  },
  {
    id: 'inertia',
    name: 'Inertia',
    doc: 'Σ (i − j)² p(i, j): the contrast, under the name that some papers give it.',
    compute: contrast,
  },
]
