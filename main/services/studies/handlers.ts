import type { studyCalls } from '../../contract/api/studies'
import type { Handlers } from '../context'

export const studyHandlers: Handlers<typeof studyCalls> = {}
