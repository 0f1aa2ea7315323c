import type { workspaceCalls } from '../../contract/api/workspace'
import type { Handlers } from '../context'

export const workspaceHandlers: Handlers<typeof workspaceCalls> = {}
