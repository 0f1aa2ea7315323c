import { readFile } from 'node:fs/promises'
import { deserialize, serialize } from 'node:v8'
import { writeAtomically } from '../../formats/write-atomically'

/**
 * Passes objects and typed arrays from one job to another. Use it only for files that Gyrus wrote.
 */
export function writeData(path: string, value: unknown): Promise<void> {
  return writeAtomically(path, serialize(value))
}

export async function readData<Value>(path: string): Promise<Value> {
  return deserialize(await readFile(path)) as Value
}
