import type { imagingCalls } from '../../contract/api/imaging'
import type { Handlers } from '../context'

export const imagingHandlers: Handlers<typeof imagingCalls> = {}
