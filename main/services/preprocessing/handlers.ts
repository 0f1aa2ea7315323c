import type { preprocessingCalls } from '../../contract/api/preprocessing'
import type { Handlers } from '../context'

export const preprocessingHandlers: Handlers<typeof preprocessingCalls> = {}
