import { existsSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import type { KeptValidation } from '../../contract/model'
import { writeAtomically } from '../../formats/write-atomically'
import type { Workspace } from '../../store/workspace'
import { writeJson } from '../write-json'

/**
 * A model's last external validation is stored beside its file. It contains no patient-level data.
 */
export function lastValidationPaths(
  workspace: Workspace,
  modelId: number,
): { results: string; report: string } {
  const stem = `${workspace.modelPath(modelId)}-validation`
  return { results: `${stem}.json`, report: `${stem}.html` }
}

/** Copies the report, since the user may move or delete the folder that it was written to. */
export async function keepValidation(
  workspace: Workspace,
  modelId: number,
  { reportPath, ...kept }: KeptValidation,
): Promise<void> {
  const paths = lastValidationPaths(workspace, modelId)
  await writeAtomically(paths.report, await readFile(reportPath))
  await writeJson(paths.results, kept)
}

export async function lastValidation(
  workspace: Workspace,
  modelId: number,
): Promise<KeptValidation | null> {
  const { results, report } = lastValidationPaths(workspace, modelId)
  if (!existsSync(results)) return null
  const kept = JSON.parse(await readFile(results, 'utf8')) as Omit<KeptValidation, 'reportPath'>
  return { ...kept, reportPath: report }
}
