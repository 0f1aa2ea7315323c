import type { viewingCalls } from '../../contract/api/viewing'
import type { Handlers } from '../context'

export const viewingHandlers: Handlers<typeof viewingCalls> = {}
