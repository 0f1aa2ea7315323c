import { featureColumns } from '../../features/plan'
import type { FeatureSettings } from '../../features/settings'
import { measurement, type Quantity, wholeView } from '../measurement'

export function featureQuantities(features: FeatureSettings): Quantity[] {
  return featureColumns(features).map(({ name, image, isSize }) => ({ name, image, isSize }))
}

export const volume = measurement({
  id: 'volume',
  version: 1,
  doc: 'The features of each whole region.',
  reads: 'image',
  measuresShape: true,
  params: {},
  merge: () => 'mean',
  quantities: (_, features) => featureQuantities(features),
  views: (work) => [wholeView(work)],
  measure: (work) => ({ rows: [work.extract(wholeView(work))] }),
})
