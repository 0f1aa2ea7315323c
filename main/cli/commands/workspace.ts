import type { Command } from 'commander'
import type { CheckResult, FileCount } from '../../contract/api/workspace'
import { about } from '../../contract/messages'
import { absolutePath } from '../arguments'
import {
  cohortCommand,
  inWorkspace,
  patientIdsOf,
  printLines,
  workspaceCommand,
  type WorkspaceOptions,
} from '../in-workspace'
import { withServices } from '../with-services'
import { worded } from '../wording'
import { deleteIfConfirmed, withYes } from './removal'

const amount = ({ files, bytes }: FileCount): string =>
  `${files} files (${(bytes / 1e6).toFixed(1)} MB)`

function findings({ volumes, problems }: CheckResult): string[] {
  if (problems.length > 0) process.exitCode = 1
  return [
    ...problems.map(({ subjects, message: cause, remedies = [] }) =>
      worded(
        subjects.length > 0 ? about(subjects.join(', '), { cause, remedies }) : { cause, remedies },
      ),
    ),
    `Checked the database and ${volumes} volumes. Problems: ${problems.length}.`,
  ]
}

export function addWorkspaceCommands(program: Command): void {
  const parent = program
    .command('workspace')
    .description('back up, restore, check and tidy a workspace')

  workspaceCommand(parent, 'backup <dir>', 'copy the workspace into a new folder').action(
    (folder: string, _: unknown, command: Command) =>
      inWorkspace(command, async (invoke) => {
        const path = absolutePath(folder)
        return [`Copied ${amount(await invoke('workspace.backup', { path }))} to ${path}.`]
      }),
  )

  workspaceCommand(
    parent,
    'restore <backup>',
    'make a new workspace from a backup, and check it',
  ).action((backup: string, { workspace }: WorkspaceOptions, command: Command) =>
    withServices(command, async (invoke) => {
      printLines(
        findings(
          await invoke('workspace.restore', { backupPath: absolutePath(backup), path: workspace }),
        ),
      )
    }),
  )

  workspaceCommand(parent, 'check', 'look for damage in the database and in every volume')
    .option('--repair', 'remove damaged volumes, so that a run or an import makes them again')
    .action(({ repair }: { repair?: boolean }, command: Command) =>
      inWorkspace(command, async (invoke) => findings(await invoke('workspace.check', { repair }))),
    )

  workspaceCommand(parent, 'reclaim', 'remove the files that nothing uses')
    .option('--cache', 'also remove preprocessed volumes and extracted features')
    .action(({ cache }: { cache?: boolean }, command: Command) =>
      inWorkspace(command, async (invoke) => [
        `Removed ${amount(await invoke('workspace.reclaim', { cache }))}.`,
      ]),
    )

  withYes(
    cohortCommand(
      parent,
      'delete-patient <patient...>',
      'erase patients, with the runs and stored models made from them',
    ),
  ).action((codes: string[], _: unknown, command: Command) =>
    inWorkspace(command, async (invoke, cohort) => {
      const patientIds = await patientIdsOf(invoke, cohort, codes)
      return deleteIfConfirmed(
        command,
        codes.join(', '),
        () => invoke('workspace.previewDeletion', { patientIds }),
        () => invoke('workspace.deletePatients', { patientIds }),
      )
    }),
  )
}
