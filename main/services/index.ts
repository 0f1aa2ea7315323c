import { api } from '../contract/api'
import { handlers } from './handlers'
import { serve, type ServiceOptions, type Services } from './serve'

export type { Services }

export function startServices(options: ServiceOptions): Services {
  return serve(api, handlers, options)
}
