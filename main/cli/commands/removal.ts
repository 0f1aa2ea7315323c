import type { Command } from 'commander'
import type { Removal } from '../../contract/api/cohorts'
import type { Deletion } from '../../contract/api/workspace'
import { InputError } from '../../contract/errors'
import { someOf } from '../../contract/messages'
import { cohortCommand, inWorkspace, workspaceCommand } from '../in-workspace'

export function withYes(command: Command): Command {
  return command.option('--yes', 'delete; without this, only say what would go')
}

function losses(subject: string, { copies, runs, models }: Deletion): string {
  return [
    subject,
    ...(copies?.length ? [`the copies kept for predictions in ${someOf(copies)}`] : []),
    ...runs.map(({ id, name }) => `run ${id} (${name})`),
    ...models.map(({ name }) => `the model "${name}"`),
  ].join(', ')
}

/**
 * Deletes only if the user confirmed it. Otherwise, lists what would be deleted and asks for
 * confirmation.
 */
export async function deleteIfConfirmed(
  command: Command,
  subject: string,
  preview: () => Promise<Deletion>,
  remove: () => Promise<Deletion>,
): Promise<string[]> {
  if (command.opts<{ yes?: boolean }>().yes) return [`Deleted ${losses(subject, await remove())}.`]
  throw new InputError(
    `This would delete ${losses(subject, await preview())}, and cannot be undone.`,
    { action: 'Go on', setting: 'yes', value: 'true' },
  )
}

function remove(
  command: Command,
  subject: string,
  what: Removal['what'],
  name?: string,
): Promise<void> {
  return inWorkspace(command, (invoke, chosen) => {
    const removal = { cohort: name ?? chosen, what }
    return deleteIfConfirmed(
      command,
      subject,
      () => invoke('cohorts.previewRemoval', removal),
      () => invoke('cohorts.remove', removal),
    )
  })
}

export function addRemovalCommands(parent: Command): void {
  withYes(
    cohortCommand(parent, 'remove-variable <name>', 'erase a variable, with its history'),
  ).action((name: string, _: unknown, command: Command) =>
    remove(command, `the variable "${name}" with its history`, { kind: 'variable', name }),
  )
  withYes(cohortCommand(parent, 'remove-table <name>', 'erase an imported feature table')).action(
    (name: string, _: unknown, command: Command) =>
      remove(command, `the feature table "${name}"`, { kind: 'table', name }),
  )
  withYes(
    workspaceCommand(
      parent,
      'remove <name>',
      'erase a cohort, with its patients, subsets and runs',
    ),
  ).action((name: string, _: unknown, command: Command) =>
    remove(command, `the cohort ${name} with all its patients`, { kind: 'cohort' }, name),
  )
}
