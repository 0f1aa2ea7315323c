import type { cohortCalls } from '../../contract/api/cohorts'
import type { Handlers } from '../context'

export const cohortHandlers: Handlers<typeof cohortCalls> = {}
