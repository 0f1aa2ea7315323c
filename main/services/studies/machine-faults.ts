import { existsSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { basename } from 'node:path'
import { repairWorkspace } from '../../contract/api/workspace'
import { InputError, MachineFault } from '../../contract/errors'
import { message } from '../../contract/messages'
import type { SourceExam } from '../../contract/preprocessing'
import type { Context } from '../context'

/**
 * Stops a run if a machine fault interrupted any exam. Results must depend only on the data and the
 * study.
 */
export function refuseInterrupted(examCount: number): void {
  if (examCount === 0) return
  throw new MachineFault(
    `A fault of the machine stopped ${examCount} of the exams, and results without them would mislead. Finished work is kept: fix the cause and run again, or exclude those patients.`,
  )
}

function storedKeys({ scans, segmentation, brain, baseline }: SourceExam): string[] {
  const own = [...scans, segmentation, brain].flatMap((volume) => volume?.key ?? [])
  return baseline ? [...own, ...storedKeys(baseline)] : own
}

/**
 * Wraps a context so that, when a job fails, a damaged workspace volume is reported as a machine
 * fault and not as bad data. A damaged cached volume is removed, so that the next run makes it
 * again. An imported volume is kept, since it may be the only copy.
 */
export function withVolumeDamageCheck(context: Context, exams: readonly SourceExam[]): Context {
  const stored = new Set(exams.flatMap(storedKeys))

  async function refuseDamaged(path: string): Promise<void> {
    if ((await context.run('tables.checkVolume', { path, kind: 'scan' })) === null) return
    const state = existsSync(path) ? 'damaged' : 'missing'
    if (stored.has(basename(path, '.nrrd'))) {
      throw new MachineFault(
        message(
          `The stored volume ${path} is ${state}. Once it is removed, import its source again or copy it from a backup.`,
          repairWorkspace,
        ),
      )
    }
    await rm(path, { force: true })
    throw new MachineFault(`The cached volume ${path} was ${state}. The next run makes it again.`)
  }

  return {
    ...context,
    run: (name, input, onProgress) =>
      context.run(name, input, onProgress).catch(async (error: unknown) => {
        const { paths = {} } = input as { paths?: Record<string, string | undefined> }
        if (error instanceof InputError) {
          for (const path of Object.values(paths)) if (path) await refuseDamaged(path)
        }
        throw error
      }),
  }
}
