import { readFile } from 'node:fs/promises'
import { deserialize, serialize } from 'node:v8'
import type { CohortData } from '../engine/validation/cohort-data'
import { writeAtomically } from './write-atomically'

// How a dataset reaches the workers. It can always be made again, so the format is not for keeps.
// Folds are cached by the file's hash, and V8 writes equal lists and strings differently according
// to how it happens to hold them. So it is given typed arrays alone, and the rest goes as JSON.

interface Placeholder {
  readonly typedArray?: number
}

export async function writeDatasetFile(path: string, data: CohortData): Promise<void> {
  const arrays: ArrayBufferView[] = []
  const outline = JSON.stringify(data, (_key, value: unknown) =>
    ArrayBuffer.isView(value) ? { typedArray: arrays.push(value) - 1 } : value,
  )
  await writeAtomically(path, serialize([Buffer.from(outline), arrays]))
}

export async function readDatasetFile(path: string): Promise<CohortData> {
  const [outline, arrays] = deserialize(await readFile(path)) as [Buffer, ArrayBufferView[]]
  return JSON.parse(outline.toString(), (_key, value: Placeholder | null) =>
    value?.typedArray === undefined ? value : arrays[value.typedArray],
  ) as CohortData
}
