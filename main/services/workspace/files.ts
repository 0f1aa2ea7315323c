import { readdir, rm, stat } from 'node:fs/promises'
import { join } from 'node:path'
import type { FileCount } from '../../contract/api/workspace'

export async function namesIn(folder: string): Promise<string[]> {
  return readdir(folder).catch((error: NodeJS.ErrnoException) => {
    if (error.code === 'ENOENT') return []
    throw error
  })
}

/** The file at a path, or every file below it. */
export async function filesAt(path: string): Promise<{ path: string; bytes: number }[]> {
  const stats = await stat(path).catch(() => null)
  if (!stats?.isDirectory()) return stats ? [{ path, bytes: stats.size }] : []
  const files = []
  for (const name of await namesIn(path))
    for (const file of await filesAt(join(path, name))) files.push(file)
  return files
}

export function countOf(files: readonly { bytes: number }[]): FileCount {
  return { files: files.length, bytes: files.reduce((sum, { bytes }) => sum + bytes, 0) }
}

export async function removeAll(paths: readonly string[]): Promise<FileCount> {
  const removed = []
  for (const path of paths) {
    removed.push(await filesAt(path))
    await rm(path, { recursive: true, force: true })
  }
  return countOf(removed.flat())
}
