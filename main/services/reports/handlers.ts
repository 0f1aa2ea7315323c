import type { reportCalls } from '../../contract/api/reports'
import type { Handlers } from '../context'

export const reportHandlers: Handlers<typeof reportCalls> = {}
