import type { analysisCalls } from '../../contract/api/analysis'
import type { Handlers } from '../context'

export const analysisHandlers: Handlers<typeof analysisCalls> = {}
