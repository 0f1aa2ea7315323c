import type { workspaceCalls } from '../../contract/api/workspace'
import type { Handlers } from '../context'
import {
  closeCurrent,
  createWorkspace,
  infoOf,
  requireIdle,
  requireWorkspaceAt,
  switchTo,
} from './opening'

export const workspaceHandlers: Handlers<typeof workspaceCalls> = {
  'workspace.open': async ({ session }, { path }) => {
    requireWorkspaceAt(path)
    if (session.workspace?.path !== path) requireIdle(session)
    return infoOf(await switchTo(session, path))
  },
  'workspace.create': async ({ session }, { path }) => {
    if (session.workspace?.path !== path) requireIdle(session)
    return infoOf(await createWorkspace(session, path))
  },
  'workspace.close': async ({ session }) => {
    requireIdle(session)
    await closeCurrent(session)
  },
  'workspace.current': ({ session: { workspace } }) => workspace && infoOf(workspace),
}
