// The steps of one exam read the same few volumes again and again, so a worker keeps the latest.
// What these functions return is shared between steps, and must never be changed.
import { statSync } from 'node:fs'
import { isStripped } from '../../engine/brain/outline'
import type { Series, Volume } from '../../engine/image/volume'
import { sum } from '../../engine/statistics/descriptive'
import { readScan } from '../../formats/image'

/** Enough for a usual exam. Larger scans get room for one of them and two masks on its grid. */
const usualBytes = 128 * 2 ** 20
const largestKeptBytes = 200 * 2 ** 20
const maxKept = 24

/** The most recently used is last. */
const kept = new Map<string, { value: unknown; bytes: number }>()
let kinds = 0

function keep(key: string, entry: { value: unknown; bytes: number }): void {
  kept.delete(key)
  if (entry.bytes > largestKeptBytes) return
  kept.set(key, entry)
  for (const oldest of kept.keys()) {
    const sizes = [...kept.values()].map(({ bytes }) => bytes)
    const room = Math.max(usualBytes, 2.1 * Math.max(...sizes))
    if (kept.size <= maxKept && sum(sizes) <= room) return
    kept.delete(oldest)
  }
}

/** For a job that reads volumes of its own, and needs the room. */
export function forgetInputs(): void {
  kept.clear()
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

export const readSharedScan = oncePerFile(
  readScan,
  ({ series: { frames } }) => frames.length * frames[0].byteLength,
)

export async function readStepSeries(path: string): Promise<Series> {
  return (await readSharedScan(path)).series
}

/** A scan. A dynamic series stands for itself by its first frame, which precedes any bolus. */
export async function readFirstFrame(path: string): Promise<Volume> {
  const { grid, frames } = await readStepSeries(path)
  return { grid, voxels: frames[0] }
}

export const isStrippedFile = oncePerFile(async (path) => isStripped(await readFirstFrame(path)))
