import { featureCalls } from '../../contract/api/features'
import { serve, type ServiceOptions, type Services } from '../serve'
import { featureHandlers } from './handlers'

/** The feature calls alone, which load in half the time. Scripts start them once for every image. */
export function startServices(options: ServiceOptions): Services<keyof typeof featureCalls> {
  return serve(featureCalls, featureHandlers, options)
}
