// The steps of one exam read the same few volumes again and again, so a worker keeps the latest.
// What these functions return is shared between steps, and must never be changed.
import { statSync } from 'node:fs'
import { isStripped } from '../../engine/brain/outline'
import type { Series, Volume } from '../../engine/image/volume'
import { readSeries } from '../../formats/image'

/** Enough for two full-size exams in hand, or for one scan of 512 x 512 x 300 and its copies. */
const mostBytes = 192 * 2 ** 20
const mostKept = 32

/** The most recently used is last. */
const kept = new Map<string, { value: unknown; bytes: number }>()
let kinds = 0

function keep(key: string, entry: { value: unknown; bytes: number }): void {
  kept.delete(key)
  if (entry.bytes > mostBytes) return
  kept.set(key, entry)
  const total = (): number => [...kept.values()].reduce((sum, { bytes }) => sum + bytes, 0)
  for (const oldest of kept.keys()) {
    if (kept.size <= mostKept && total() <= mostBytes) return
    kept.delete(oldest)
  }
}

/** Makes `derive` run once for a file, for as long as the file is unchanged and its result is kept. */
export function oncePerFile<Value>(
  derive: (path: string) => Promise<Value>,
  bytesOf: (value: Value) => number = () => 0,
): (path: string) => Promise<Value> {
  const kind = kinds++
  return async (path) => {
    const file = statSync(path, { throwIfNoEntry: false })
    // The files of a DICOM folder can change while the folder does not.
    if (!file?.isFile()) return derive(path)
    const key = [kind, path, file.ino, file.size, file.ctimeMs].join()
    let entry = kept.get(key)
    if (!entry) {
      const value = await derive(path)
      entry = { value, bytes: bytesOf(value) }
    }
    keep(key, entry)
    return entry.value as Value
  }
}

export const volumeBytes = (volume: Volume | null): number => volume?.voxels.byteLength ?? 0

export const readStepSeries = oncePerFile<Series>(
  readSeries,
  ({ frames }) => frames.length * frames[0].byteLength,
)

/** A scan. A dynamic series stands for itself by its first frame, which precedes any bolus. */
export async function readFirstFrame(path: string): Promise<Volume> {
  const { grid, frames } = await readStepSeries(path)
  return { grid, voxels: frames[0] }
}

export const isStrippedFile = oncePerFile(async (path) => isStripped(await readFirstFrame(path)))
