import type { workspaceCalls } from '../../contract/api/workspace'
import { holdsSyntheticPatients } from '../../store/queries/synthetic'
import type { Handlers } from '../context'
import { backUp, restore } from './backup'
import { checkWorkspace } from './check'
import { patientErasure } from './delete-patients'
import { erase } from './erase'
import { reclaim } from './reclaim'
import {
  requireWritable,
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
  'workspace.holdsSynthetic': (context) => holdsSyntheticPatients(context.workspace().db),
  'workspace.backup': (context, { path }) => backUp(context, path),
  'workspace.restore': (context, { backupPath, path }) => restore(context, backupPath, path),
  'workspace.check': (context, { repair }) =>
    checkWorkspace(context, repair ? requireWritable(context) : context.workspace(), repair),
  'workspace.reclaim': (context, { cache }) => {
    requireIdle(context.session)
    return reclaim(context, cache)
  },
  'workspace.previewDeletion': async (context, { patientIds }) =>
    (await patientErasure(context.workspace(), patientIds)).deletion,
  'workspace.deletePatients': async (context, { patientIds }) => {
    requireIdle(context.session)
    const workspace = requireWritable(context)
    return erase(workspace, await patientErasure(workspace, patientIds))
  },
}
