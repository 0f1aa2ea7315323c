import * as z from 'zod'
import type { Db } from '../tables'
import { listModels } from './models'
import { inputsOfRun } from './runs'
import { readSetting, saveSetting } from './settings'

const rememberedIds = z.array(z.int()).default([])
const settingOf = (fingerprint: string): string => `trainees/${fingerprint}`

/** The row ids, which are never used again, of the patients who trained a model in this workspace. */
export async function traineesOf(db: Db, fingerprint: string): Promise<Set<number>> {
  const ids = new Set(rememberedIds.parse(await readSetting(db, settingOf(fingerprint))))
  for (const { runId, ...model } of await listModels(db)) {
    if (runId === null || model.fingerprint !== fingerprint) continue
    for (const [id, { keys }] of await inputsOfRun(db, runId)) if (keys.length > 0) ids.add(id)
  }
  return ids
}

/** Call it before a run or one of its models is deleted, since copies of the model outlast both. */
export async function rememberTrainees(db: Db, runId: number): Promise<void> {
  for (const { fingerprint, ...model } of await listModels(db)) {
    if (model.runId === runId)
      await saveSetting(db, settingOf(fingerprint), [...(await traineesOf(db, fingerprint))])
  }
}
