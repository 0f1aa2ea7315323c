import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { InputError } from '../../contract/errors'
import type { JobInput } from '../../contract/jobs'
import { type ReportFacts, reportFiles } from '../../contract/report'
import type { Results } from '../../contract/results'
import { type RunAccount, runFiles, type RunPlan } from '../../contract/run'
import { writeAtomically } from '../../formats/write-atomically'

async function readStored<Stored extends { format: number }>(path: string): Promise<Stored> {
  const stored = await readFile(path, 'utf8')
    .then((text) => JSON.parse(text) as Stored | null)
    .catch(() => null)
  if (typeof stored?.format !== 'number')
    throw new InputError(
      `${path} is missing or damaged. Choose a folder that holds the results of a run or of training, or run the study again.`,
    )
  if (stored.format > 1)
    throw new InputError(`${path} is from a later release of Gyrus. Update Gyrus to read it.`)
  return stored
}

export const readFacts = ({ folderPath }: { folderPath: string }): Promise<ReportFacts> =>
  readStored(join(folderPath, reportFiles.facts))

export const readResults = (folderPath: string): Promise<Results> =>
  readStored(join(folderPath, runFiles.results))

export const readPlan = (folderPath: string): Promise<RunPlan> =>
  readStored(join(folderPath, runFiles.plan))

export const readAccount = (folderPath: string): Promise<RunAccount> =>
  readStored(join(folderPath, runFiles.account))

export async function storeFacts({
  folderPath,
  facts,
}: JobInput<'reports.storeFacts'>): Promise<void> {
  const run = facts.run && { ...facts.run, account: await readAccount(folderPath) }
  const whole: ReportFacts = { ...facts, run }
  await writeAtomically(join(folderPath, reportFiles.facts), JSON.stringify(whole))
}
