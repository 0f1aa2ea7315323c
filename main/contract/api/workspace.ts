import * as z from 'zod'
import { call, userPath } from './call'

export interface WorkspaceInfo {
  readonly path: string
  readonly name: string
  readonly readOnly: boolean
}

const folder = z.strictObject({ path: userPath.describe("The workspace's folder.") })
const nothing = z.strictObject({})

export const workspaceCalls = {
  'workspace.open': call(folder).returns<WorkspaceInfo>(),
  /** Makes the folder and the workspace where they are absent, and opens it. */
  'workspace.create': call(folder).returns<WorkspaceInfo>(),
  'workspace.close': call(nothing).returns<void>(),
  'workspace.current': call(nothing).returns<WorkspaceInfo | null>(),
}
