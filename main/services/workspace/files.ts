import { readdir, rm, stat } from 'node:fs/promises'
import { isAbsolute, join, relative, sep } from 'node:path'
import type { FileCount } from '../../contract/api/workspace'

/**
 * Whether `path` is `root` or lies below it. Follows Windows's rules for letter case and drives.
 */
export function isWithin(root: string, path: string): boolean {
  const route = relative(root, path)
  return route.split(sep)[0] !== '..' && !isAbsolute(route)
}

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

/** Retries, since Windows cannot remove a file while a virus scanner has it open. */
export function remove(path: string): Promise<void> {
  return rm(path, { recursive: true, force: true, maxRetries: 8 })
}

export async function removeAll(paths: readonly string[]): Promise<FileCount> {
  const removed = []
  for (const path of paths) {
    removed.push(await filesAt(path))
    await remove(path)
  }
  return countOf(removed.flat())
}
