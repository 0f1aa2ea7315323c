import { copyFile, readdir } from 'node:fs/promises'
import { join } from 'node:path'
import { runFiles } from '../../contract/run'
import type { Workspace } from '../../store/workspace'
import { prepareResultsFolder } from '../analysis/write-results'
import { finishedRun } from './run-folder'

/** These mean something only inside the workspace. */
const internal: readonly string[] = [runFiles.plan, runFiles.account]

/** Copies a run's results to a folder, and gives their paths. */
export async function exportRun(
  workspace: Workspace,
  id: number,
  outPath: string,
): Promise<string[]> {
  await finishedRun(workspace, id)
  await prepareResultsFolder(outPath, [])
  const entries = await readdir(workspace.runPath(id), { withFileTypes: true })
  const names = entries
    .filter((entry) => entry.isFile() && !internal.includes(entry.name))
    .map(({ name }) => name)
  for (const name of names) await copyFile(join(workspace.runPath(id), name), join(outPath, name))
  return names.map((name) => join(outPath, name))
}
