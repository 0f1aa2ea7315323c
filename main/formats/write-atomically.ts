import { randomUUID } from 'node:crypto'
import { mkdir, rename, rm, writeFile } from 'node:fs/promises'
import { dirname } from 'node:path'

export type Contents = Parameters<typeof writeFile>[1]

/** Writes under a temporary name and renames, so that a file that exists is always whole. */
export async function writeAtomically(path: string, contents: Contents): Promise<void> {
  const temporaryPath = `${path}.${randomUUID()}.partial`
  await mkdir(dirname(path), { recursive: true })
  try {
    await writeFile(temporaryPath, contents, { flush: true })
    await rename(temporaryPath, path)
  } catch (error) {
    await rm(temporaryPath, { force: true })
    throw error
  }
}
