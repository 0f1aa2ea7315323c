import { existsSync } from 'node:fs'
import { copyFile, readdir, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { InputError } from '../../contract/errors'
import { outOfDateReportName, resultFileNames } from '../../contract/report'
import { runFiles } from '../../contract/run'
import { replaceTogether } from '../../formats/replace-together'
import { makeFolder } from '../../formats/write-atomically'
import { readReportFacts, noteOutdatedFigures } from '../analysis/results-folder'
import type { Context } from '../context'
import { outOfDateNotices } from './out-of-date'
import { finishedRun } from './run-folder'

/** These files are used only inside the workspace, and are not exported. */
const internal: readonly string[] = [runFiles.plan, runFiles.account, outOfDateReportName]

/**
 * Users' files often have these names, so they are overwritten only if they come from an earlier
 * export.
 */
const commonNames = [runFiles.study, runFiles.features]

function refuseToReplace(path: string): never {
  throw new InputError(
    `${path} is not from an earlier run, and would be written over by a result. Choose another folder for the results.`,
  )
}

export async function prepareRunFolder(outPath: string): Promise<void> {
  await makeFolder(outPath)
  const taken = commonNames.find((name) => existsSync(join(outPath, name)))
  if (taken && !(await readReportFacts(outPath))?.run) refuseToReplace(join(outPath, taken))
}

/**
 * The files of an earlier export that are not in `names`. They must be removed, or they would be
 * mistaken for part of the new export.
 */
async function earlierFilesIn(outPath: string, names: readonly string[]): Promise<string[]> {
  const facts = await readReportFacts(outPath)
  const { measurements } = runFiles
  const isOurs = Boolean(facts?.description?.measurements)
  if (names.includes(measurements) && !isOurs && existsSync(join(outPath, measurements)))
    refuseToReplace(join(outPath, measurements))
  const earlier = [...(facts ? resultFileNames : []), ...(isOurs ? [measurements] : [])]
  return earlier.filter((name) => !names.includes(name))
}

/** Copies a run's results to a folder, and returns their paths. */
export async function exportRun(context: Context, id: number, outPath: string): Promise<string[]> {
  const workspace = context.workspace()
  await finishedRun(workspace, id)
  await prepareRunFolder(outPath)
  const entries = await readdir(workspace.runPath(id), { withFileTypes: true })
  const names = entries
    .filter((entry) => entry.isFile() && !internal.includes(entry.name))
    .map(({ name }) => name)
  const outdated = await earlierFilesIn(outPath, names)
  await replaceTogether(outPath, async (stagingPath) => {
    for (const name of names)
      await copyFile(join(workspace.runPath(id), name), join(stagingPath, name))
  })
  for (const name of outdated) await rm(join(outPath, name), { force: true })
  noteOutdatedFigures(context, outPath)
  const outOfDate = await outOfDateNotices(context, id)
  for (const notice of outOfDate) context.note(notice)
  const added = await context.run('reports.markOutOfDate', { folderPath: outPath, outOfDate })
  return [...names.map((name) => join(outPath, name)), ...added]
}
