import type { featureCalls } from '../../contract/api/features'
import type { Handlers } from '../context'

export const featureHandlers: Handlers<typeof featureCalls> = {}
