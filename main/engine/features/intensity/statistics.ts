import * as z from 'zod'
import { voxelVolumeMm3 } from '../../image/volume'
import { familyDiscretisation } from '../discretisation'
import { family, type Feature, featureChoice, once } from '../family'
import {
  chosenPercentiles,
  descriptors,
  type Intensities,
  percentilesParam,
  withCodes,
} from './descriptors'

interface Values extends Intensities {
  readonly shift: number
  readonly voxelMm3: number
}

function meanSquare({ distribution, shift }: Values): number {
  return distribution.moments.variance + (distribution.mean + shift) ** 2
}

function energy(measure: Values): number {
  return measure.distribution.values.length * meanSquare(measure)
}

const features: Feature<Values>[] = [
  // prettier-ignore
  ...withCodes({
    mean: 'Q4LE', var: 'ECT3', skew: 'KE2A', kurt: 'IPH6', median: 'Y12H', min: '1GSF',
    p10: 'QG58', p90: '8DWT', max: '84IY', iqr: 'SALO', range: '2OJQ', mad: '4FUA',
    rmad: '1128', medad: 'N72L', cov: '7TET', qcod: '9S40',
  }),
  {
    id: 'energy',
    name: 'Energy',
    ibsi: 'N8CA',
    pyradiomics: 'Energy',
    doc: "Σ (x + shift)². Grows with the region's size as well as its brightness.",
    compute: energy,
  },
  {
    id: 'rms',
    name: 'Root mean square',
    ibsi: '5ZWQ',
    pyradiomics: 'RootMeanSquared',
    doc: '√(Σ (x + shift)² / N). The typical magnitude.',
    compute: (measure) => Math.sqrt(meanSquare(measure)),
  },
  {
    id: 'total_energy',
    name: 'Total energy',
    pyradiomics: 'TotalEnergy',
    doc: 'The energy times the volume of a voxel in mm³.',
    compute: (measure) => measure.voxelMm3 * energy(measure),
  },
  {
    id: 'sd',
    name: 'Standard deviation',
    pyradiomics: 'StandardDeviation',
    onRequestIn: 'pyradiomics',
    doc: 'σ, the square root of the variance.',
    compute: ({ distribution }) => Math.sqrt(distribution.moments.variance),
  },
  { id: 'entropy', ...descriptors.entropy },
  { id: 'uniformity', ...descriptors.uniformity },
]

function readsLevels(chosen: readonly string[]): boolean {
  return chosen.includes('entropy') || chosen.includes('uniformity')
}

const noHistogram = new Uint32Array()

export const statistics = family({
  id: 'statistics',
  version: 1,
  title: 'Intensity statistics',
  shortTitle: 'intensity',
  tag: 'stat',
  pyradiomics: 'firstorder',
  doc: 'First-order statistics of the N intensities x in the region.',
  params: z.strictObject({
    features: featureChoice(features),
    percentiles: percentilesParam,
    shift: z
      .number()
      .default(0)
      .describe('Added to each value in the energies and the root mean square.'),
    discretise: familyDiscretisation,
  }),
  features,
  addedFeatures: ({ percentiles }) => chosenPercentiles(percentiles),
  readsLevels,
  isContinuous: (chosen) => !readsLevels(chosen) && !chosen.includes('rmad'),
  mappable: true,
  variants({ shift }, { discretise, chosen }) {
    const binned = readsLevels(chosen)
    return once((sample) => ({
      distribution: sample.distribution(),
      histogram: binned ? sample.histogram(discretise) : noHistogram,
      shift,
      voxelMm3: voxelVolumeMm3(sample.region.grid),
    }))
  },
})
