import { createHash } from 'node:crypto'
import type { FoundPatient } from '../../contract/folder'
import { FileError } from '../image/file-error'
import { looksLikeName } from './file-names'

export function shortHash(...parts: string[]): string {
  return createHash('sha256').update(parts.join('\n')).digest('hex').slice(0, 12)
}

export function patientByName(id: string): FoundPatient {
  return { id, concern: looksLikeName(id) ? 'looks-identifying' : null, birthDate: '' }
}

/** A value, or why the file does not give it. */
export function attempt<Value>(read: () => Value): { value?: Value; problem: string | null } {
  try {
    return { value: read(), problem: null }
  } catch (error) {
    if (error instanceof FileError) return { problem: error.reason }
    throw error
  }
}
