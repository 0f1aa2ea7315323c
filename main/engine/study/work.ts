import { extractRegions, type FeatureVector } from '../features/extract'
import { type FeatureSettings, featureSettings } from '../features/settings'
import { anatomicalAxes } from '../image/orient'
import { type Grid, type Series, type Vec3, vec3, type Volume } from '../image/volume'
import type { View, Work } from './measurement'
import { type Part, type Protocol, withoutZScores } from './protocol'
import type { Subject } from './subject'

export type Scan = Volume | Series | null

/**
 * Interpolation changes texture, so voxel sizes that differ by less than this fraction are not
 * resampled.
 */
const notableShare = 0.1

/** How to bring a grid's voxels to the size that a model was trained on; undefined where they are near it. */
function resamplingTo(trainedMm: Vec3, grid: Grid): FeatureSettings['resample'] {
  const { axes } = anatomicalAxes(grid)
  const wantedMm = vec3((axis) => trainedMm[axes.indexOf(axis)])
  const spacingMm = wantedMm.map((mm, axis) =>
    grid.size[axis] > 1 && Math.abs(grid.spacingMm[axis] / mm - 1) > notableShare ? mm : null,
  )
  return spacingMm.some(Boolean)
    ? featureSettings.parse({ resample: { spacingMm } }).resample
    : undefined
}

export function workOf(
  protocol: Protocol,
  { regions, features, keepsUnits, choice: { trainedVoxelMm } }: Part,
  given: Pick<Work<Scan>, 'scan' | 'baselineFrames'> & { readonly subject: Subject },
  onVector: (vector: FeatureVector, region: string) => void,
): Work<Scan> {
  // The brain region is not z-scored, because it would have a mean of 0 and an SD of 1 in every
  // patient.
  const exempt = features.images.some(({ zScore }) => zScore)
    ? regions.findIndex((region) =>
        protocol.regions.some(({ name, use }) => name === region && use === 'brain'),
      )
    : -1
  const extract = ({ image, masks, brain: found }: View): Float64Array[] => {
    const brain = found ?? undefined
    const resample = trainedVoxelMm && resamplingTo(trainedVoxelMm, image.grid)
    if (resample) {
      given.subject.note(
        `The voxels were resampled to the size that the model was trained on, ${trainedVoxelMm.join(' × ')} mm.`,
      )
    }
    const settings = resample ? { ...features, resample } : features
    const vectors = extractRegions({ image, masks, brain }, settings)
    if (exempt >= 0) {
      const only = { image, masks: [masks[exempt]], brain }
      vectors.splice(exempt, 1, ...extractRegions(only, withoutZScores(settings)))
    }
    vectors.forEach((vector, n) => onVector(vector, regions[n]))
    return vectors.map(({ values }) => values)
  }
  return { ...given, regions, features, keepsUnits, extract }
}
