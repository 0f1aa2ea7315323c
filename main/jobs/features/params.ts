import type { FeatureJobs } from '../../contract/jobs/features'
import { featureNames } from '../../engine/features/plan'
import { featureSettings } from '../../engine/features/settings'
import type { Job } from '../job'

export const readParams: Job<FeatureJobs['features.readParams']> = async ({ path }) => {
  const params = path
    ? await (await import('../../formats/feature-params')).readFeatureParams(path)
    : { settings: featureSettings.parse({}), notes: [] }
  return { ...params, names: featureNames(params.settings) }
}
