import { writeAtomically } from '../formats/write-atomically'

export function writeJson(path: string, value: unknown): Promise<void> {
  return writeAtomically(path, JSON.stringify(value))
}
