import * as z from 'zod'
import type { Db } from '../tables'
import { listModels } from './models'
import { inputsOfRun } from './runs'
import { readSetting, saveSetting } from './settings'

const rememberedIds = z.array(z.int()).default([])
const settingOf = (fingerprint: string): string => `trainees/${fingerprint}`

/**
 * The row ids of the patients that a model was trained on in this workspace. Row ids are never
 * reused.
 */
export async function traineesOf(db: Db, fingerprint: string): Promise<Set<number>> {
  const ids = new Set(rememberedIds.parse(await readSetting(db, settingOf(fingerprint))))
  for (const { runId, ...model } of await listModels(db)) {
    if (runId === null || model.fingerprint !== fingerprint) continue
    for (const [id, { keys }] of await inputsOfRun(db, runId)) if (keys.length > 0) ids.add(id)
  }
  return ids
}

/**
 * Records the training patients of a run's models. Call it before deleting the run or a model,
 * since exported copies of the model remain.
 */
export async function rememberTrainees(db: Db, runId: number): Promise<void> {
  for (const { fingerprint, ...model } of await listModels(db)) {
    if (model.runId === runId)
      await saveSetting(db, settingOf(fingerprint), [...(await traineesOf(db, fingerprint))])
  }
}
