import type { modelCalls } from '../../contract/api/models'
import type { Handlers } from '../context'

export const modelHandlers: Handlers<typeof modelCalls> = {}
