import type { ViewingJobs } from '../../contract/jobs/viewing'
import { parseInput } from '../../contract/parse-input'
import { featureMaps } from '../../engine/features/maps'
import { featureSettings } from '../../engine/features/settings'
import { featureVersions } from '../../engine/features/versions'
import { featureNamer } from '../../engine/naming/feature-names'
import { labelMask } from '../../engine/regions/sets'
import { readVolume } from '../../formats/image'
import type { Job } from '../job'
import { readBrain, writeOverlay } from './overlay-files'
import { readLabelled } from './volumes'

export const mapsVersions: Job<ViewingJobs['viewing.mapsVersions']> = ({ features }) =>
  featureVersions(parseInput(featureSettings, features, 'The features'))

export const maps: Job<ViewingJobs['viewing.maps']> = async (request) => {
  const asked = parseInput(featureSettings, request.features, 'The features')
  // Use NaN outside the region, since zero would be drawn as a colour.
  const features = { ...asked, maps: { ...asked.maps, outside: NaN } }
  const subject = {
    image: await readVolume(request.imagePath),
    mask: labelMask(await readLabelled(request.segmentation)),
    brain: await readBrain(request.brainPath),
  }
  const nameOf = featureNamer()
  const items = []
  for (const { name, volume } of featureMaps(subject, features)) {
    items.push({ name: nameOf(name), key: await writeOverlay(request.volumesPath, volume) })
  }
  return { items, notes: [] }
}
