import * as z from 'zod'
import type { Remedy } from '../messages'
import { call } from './call'
import { folderToWrite, pathToRead } from './paths'

export interface WorkspaceInfo {
  readonly path: string
  readonly name: string
  readonly readOnly: boolean
}

export interface Problem {
  /** The affected patients and exams. */
  readonly subjects: readonly string[]
  readonly message: string
  readonly remedies?: readonly Remedy[]
}

export const repairWorkspace: Remedy = {
  action: 'Remove damaged volumes',
  setting: 'repair',
  value: 'true',
  call: 'workspace.check',
}

export interface CheckResult {
  readonly volumes: number
  readonly problems: readonly Problem[]
}

export interface FileCount {
  readonly files: number
  readonly bytes: number
}

/** Everything that is deleted with some patients, a variable or a cohort. */
export interface Deletion {
  readonly patients: readonly string[]
  /** The cohorts made for predictions, which lose their copies of these patients. */
  readonly copies?: readonly string[]
  /** One patient cannot be removed from a run or a model, so these are deleted entirely. */
  readonly runs: readonly { readonly id: number; readonly name: string }[]
  readonly models: readonly { readonly id: number; readonly name: string }[]
}

const patients = z.strictObject({ patientIds: z.array(z.int()).min(1).describe('The patients.') })
const folder = z.strictObject({ path: pathToRead.describe("The workspace's folder.") })
const nothing = z.strictObject({})

export const workspaceCalls = {
  'workspace.open': call(folder).returns<WorkspaceInfo>(),
  /** Creates the folder and the workspace if needed, and opens the workspace. */
  'workspace.create': call(folder).returns<WorkspaceInfo>(),
  'workspace.close': call(nothing).returns<void>(),
  /** Whether any of its patients is synthetic. */
  'workspace.holdsSynthetic': call(nothing).returns<boolean>(),
  'workspace.current': call(nothing).returns<WorkspaceInfo | null>(),
  'workspace.backup': call(
    z.strictObject({ path: folderToWrite().describe('A new or empty folder.') }),
    'Backing up',
  ).returns<FileCount>(),
  /** Copies a backup to a new workspace, opens that and checks it. */
  'workspace.restore': call(
    z.strictObject({
      backupPath: pathToRead.describe("The backup's folder."),
      path: folderToWrite().describe('A new or empty folder.'),
    }),
    'Restoring a backup',
  ).returns<CheckResult>(),
  'workspace.check': call(
    z.strictObject({
      repair: z
        .boolean()
        .default(false)
        .describe('Remove damaged volumes, so that a run or an import makes them again.'),
    }),
    'Checking the workspace',
  ).returns<CheckResult>(),
  'workspace.reclaim': call(
    z.strictObject({
      cache: z
        .boolean()
        .default(false)
        .describe(
          'Also remove preprocessed volumes and extracted features, which a run can make again.',
        ),
    }),
    'Reclaiming space',
  ).returns<FileCount>(),
  'workspace.previewDeletion': call(patients).returns<Deletion>(),
  'workspace.deletePatients': call(patients, 'Deleting patients').returns<Deletion>(),
}
