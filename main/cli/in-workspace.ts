import type { Command } from 'commander'
import type { Invoke } from '../contract/api'
import { InputError } from '../contract/errors'
import { absolutePath } from './arguments'
import { withServices } from './with-services'

export interface WorkspaceOptions {
  readonly workspace: string
  readonly cohort?: string
}

export function workspaceCommand(parent: Command, usage: string, description: string): Command {
  return parent
    .command(usage)
    .description(description)
    .requiredOption('--workspace <dir>', "the workspace's folder", absolutePath)
}

export function cohortCommand(parent: Command, usage: string, description: string): Command {
  return workspaceCommand(parent, usage, description).option(
    '--cohort <name>',
    "the cohort (default: the workspace's only one)",
  )
}

/** Does a command's work in the workspace that it names, and prints the lines that it gives. */
export function inWorkspace(
  command: Command,
  work: (invoke: Invoke, cohort: string | undefined) => Promise<readonly string[]>,
): Promise<void> {
  const { workspace, cohort } = command.opts<WorkspaceOptions>()
  return withServices(command, async (invoke) => {
    await invoke('workspace.open', { path: workspace })
    printLines(await work(invoke, cohort))
  })
}

export function printLines(lines: readonly string[]): void {
  if (lines.length > 0) process.stdout.write(`${lines.join('\n')}\n`)
}

/** Rows with their cells lined up. */
export function aligned(rows: readonly (readonly (string | number)[])[]): string[] {
  const texts = rows.map((row) => row.map((cell) => String(cell).replace(/\p{Cc}+/gu, ' ')))
  const widths = (texts.at(0) ?? []).map((_, place) =>
    texts.reduce((widest, row) => Math.max(widest, row[place].length), 0),
  )
  return texts.map((row) =>
    row
      .map((text, place) => text.padEnd(widths[place]))
      .join('  ')
      .trimEnd(),
  )
}

export async function patientIdsOf(
  invoke: Invoke,
  cohort: string | undefined,
  codes: readonly string[],
): Promise<number[]> {
  const { name, rows } = await invoke('cohorts.listing', { cohort })
  const ids = new Map(rows.map(({ code, id }) => [code, id]))
  return codes.map((code) => {
    const id = ids.get(code)
    if (id === undefined)
      throw new InputError(`The cohort ${name} has no patient "${code}". See "gyrus cohort show".`)
    return id
  })
}
