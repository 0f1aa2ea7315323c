import { existsSync } from 'node:fs'
import { realpath } from 'node:fs/promises'
import { basename, join } from 'node:path'
import type { WorkspaceInfo } from '../../contract/api/workspace'
import { InputError, MachineFault } from '../../contract/errors'
import { makeFolder } from '../../formats/write-atomically'
import { readOnlyFault } from '../../store/faults'
import { databaseName, type Workspace } from '../../store/workspace'
import type { Context, Session } from '../context'
import { packagePath } from '../installation'

export function infoOf({ path, readOnly }: Workspace): WorkspaceInfo {
  return { path, name: basename(path), readOnly }
}

export function requireWorkspaceAt(path: string): void {
  if (!existsSync(join(path, databaseName))) {
    throw new InputError(
      `${path} is not a workspace: it has no ${databaseName}. Choose another folder, or create a workspace there.`,
    )
  }
}

/** Imports SQLite lazily, so that commands with no workspace start faster. */
export async function connectTo(path: string, mode?: 'untouched'): Promise<Workspace> {
  const { openWorkspace } = await import('../../store/open').catch(
    (error: NodeJS.ErrnoException) => {
      if (error.code !== 'ERR_DLOPEN_FAILED') throw error
      throw new MachineFault(
        `The SQLite library was built for another system (${error.message}). Compile it for this one: run "npm run postinstall" in ${packagePath}.`,
      )
    },
  )
  return openWorkspace(path, { untouched: mode === 'untouched' })
}

export async function closeCurrent(session: Session): Promise<void> {
  const { workspace } = session
  session.workspace = null
  await workspace?.close()
}

/** Opens a workspace for the session. If that fails, the previous workspace stays open. */
export async function switchTo(session: Session, path: string): Promise<Workspace> {
  const current = session.workspace
  if (
    current &&
    existsSync(current.path) &&
    (await realpath(current.path)) === (await realpath(path))
  ) {
    return current
  }
  const workspace = await connectTo(path)
  await closeCurrent(session)
  session.workspace = workspace
  return workspace
}

/** Opens the workspace in a folder, and creates the folder and the workspace if needed. */
export async function createWorkspace(session: Session, path: string): Promise<Workspace> {
  await makeFolder(path)
  return switchTo(session, path)
}

/**
 * Throws if another task is running. Call it before the first `await`, while the caller's task is
 * not yet listed.
 */
export function requireIdle({ tasks }: Session): void {
  const running = tasks.list().find(({ state }) => state === 'running')
  if (running)
    throw new InputError(`"${running.title}" is still running. Wait for it, or cancel it first.`)
}

/** Returns the open workspace, and throws if it is read-only, so that long work fails early. */
export function requireWritable(context: Context): Workspace {
  const workspace = context.workspace()
  if (workspace.readOnly) throw readOnlyFault(workspace.path)
  return workspace
}
