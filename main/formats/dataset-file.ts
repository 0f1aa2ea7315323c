import { readFile } from 'node:fs/promises'
import { deserialize, serialize } from 'node:v8'
import type { CohortData } from '../engine/validation/cohort-data'
import { writeAtomically } from './write-atomically'

// How a dataset reaches the workers. It can always be made again, so the format is not for keeps.

export async function writeDatasetFile(path: string, data: CohortData): Promise<void> {
  await writeAtomically(path, serialize(data))
}

export async function readDatasetFile(path: string): Promise<CohortData> {
  return deserialize(await readFile(path)) as CohortData
}
