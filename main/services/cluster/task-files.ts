import { existsSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { basename, join } from 'node:path'
import type { MeasuredExam } from '../../contract/jobs/studies'
import type { DerivedEntry } from '../../store/queries/derived'
import type { Storage } from '../preprocessing/steps'
import type { MeasurementStore } from '../studies/measure-exam'
import { namesIn } from '../workspace/files'
import { writeJson } from '../write-json'

interface MeasurementFile extends Omit<MeasuredExam, 'values'> {
  readonly examId: number | null
  /** The float64 bytes, since JSON has no NaN. */
  readonly base64: string
}

type Kind = 'steps' | 'measurements'

const entryPath = (taskPath: string, kind: Kind, key: string): string =>
  join(taskPath, kind, `${key}.json`)

/** An entry that cannot be read is treated as absent, so it is computed again. */
function readEntry<Entry>(taskPath: string, kind: Kind, key: string): Promise<Entry | undefined> {
  return readFile(entryPath(taskPath, kind, key), 'utf8')
    .then((text) => JSON.parse(text) as Entry)
    .catch(() => undefined)
}

export async function keysIn(taskPath: string, kind: Kind): Promise<string[]> {
  const names = await namesIn(join(taskPath, kind))
  return names.filter((name) => name.endsWith('.json')).map((name) => basename(name, '.json'))
}

export function readStep(
  taskPath: string,
  key: string,
): Promise<DerivedEntry<unknown> | undefined> {
  return readEntry(taskPath, 'steps', key)
}

export async function readMeasurement(
  taskPath: string,
  key: string,
): Promise<{ examId: number | null; measured: MeasuredExam } | undefined> {
  const file = await readEntry<MeasurementFile>(taskPath, 'measurements', key)
  if (!file) return undefined
  const { examId, base64, ...details } = file
  const values = new Float64Array(Uint8Array.from(Buffer.from(base64, 'base64')).buffer)
  return { examId, measured: { ...details, values } }
}

/**
 * A task's cache, used in place of the database: one file per content key, in the task's folder.
 */
export function taskStores(
  taskPath: string,
  volumePath: (key: string) => string,
  known: readonly DerivedEntry<unknown>[],
): { storage: Storage; store: MeasurementStore } {
  const inherited = new Map(known.map((entry) => [entry.key, entry]))
  const write = (kind: Kind, key: string, value: unknown): Promise<void> =>
    writeJson(entryPath(taskPath, kind, key), value)
  return {
    storage: {
      volumePath,
      find: async <Result>(key: string) => {
        const entry = inherited.get(key) ?? (await readStep(taskPath, key))
        const whole = entry?.volumeKeys?.every((volume) => existsSync(volumePath(volume)))
        return whole ? (entry?.result as Result) : undefined
      },
      save: (entry) => write('steps', entry.key, entry),
    },
    store: {
      volumePath,
      find: async (key) => (await readMeasurement(taskPath, key))?.measured,
      save: (key, examId, { values, ...details }) => {
        const bytes = Buffer.from(values.buffer, values.byteOffset, values.byteLength)
        const file: MeasurementFile = { ...details, examId, base64: bytes.toString('base64') }
        return write('measurements', key, file)
      },
    },
  }
}
