import { extractRegions, type FeatureVector } from '../features/extract'
import type { Series, Volume } from '../image/volume'
import type { View, Work } from './measurement'
import { type Part, type Protocol, withoutZScores } from './protocol'
import type { Subject } from './subject'

export type Scan = Volume | Series | null

export function workOf(
  protocol: Protocol,
  { regions, features, keepsUnits }: Part,
  given: Pick<Work<Scan>, 'scan' | 'baselineFrames'> & { readonly subject: Subject },
  onVector: (vector: FeatureVector) => void,
): Work<Scan> {
  // Z-scored over itself, the brain would have a mean of 0 and an SD of 1 in every patient.
  const exempt = features.images.some(({ zScore }) => zScore)
    ? regions.findIndex((region) =>
        protocol.regions.some(({ name, use }) => name === region && use === 'brain'),
      )
    : -1
  const extract = ({ image, masks, brain: found }: View): Float64Array[] => {
    const brain = found ?? undefined
    const vectors = extractRegions({ image, masks, brain }, features)
    if (exempt >= 0) {
      const only = { image, masks: [masks[exempt]], brain }
      vectors.splice(exempt, 1, ...extractRegions(only, withoutZScores(features)))
    }
    vectors.forEach(onVector)
    return vectors.map(({ values }) => values)
  }
  return { ...given, regions, features, keepsUnits, extract }
}
