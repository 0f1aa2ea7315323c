import { createHash } from 'node:crypto'
import { basename, dirname, relative, sep } from 'node:path'
import type { FoundPatient } from '../../contract/folder'
import { FileError } from '../image/file-error'
import { looksLikeName } from './file-names'

export function shortHash(...parts: string[]): string {
  return createHash('sha256').update(parts.join('\n')).digest('hex').slice(0, 12)
}

/** The names of the folders from the root, which is the first, to a file. `P01.zip` is the folder `P01`. */
export function foldersOf(root: string, path: string): string[] {
  const names = [basename(root), ...relative(root, dirname(path)).split(sep).filter(Boolean)]
  return names.map((name) => name.replace(/\.zip$/i, ''))
}

export function patientByName(id: string): FoundPatient {
  return { id, concern: looksLikeName(id) ? 'looks-identifying' : null, birthDate: '' }
}

/** Returns the value, or the reason why the file could not be read. */
export function attempt<Value>(read: () => Value): { value?: Value; problem: string | null } {
  try {
    return { value: read(), problem: null }
  } catch (error) {
    if (error instanceof FileError) return { problem: error.reason }
    throw error
  }
}
