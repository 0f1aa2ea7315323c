import { dirname } from 'node:path'
import { InputError, MachineFault } from '../contract/errors'

export class WorkspaceInUse extends InputError {}

export function readOnlyFault(folder: string): InputError {
  return new InputError(
    `${folder} is read-only, so nothing was saved. Copy the workspace to a folder that you can write to.`,
  )
}

/**
 * Converts a SQLite error to a message for the user. An unknown error is a bug, and is returned
 * unchanged.
 */
export function explainFault(error: Error & { code?: string }, databasePath: string): Error {
  const folder = dirname(databasePath)
  switch (error.code) {
    case 'SQLITE_BUSY':
      return new WorkspaceInUse(
        `${folder} is open in another Gyrus window or command. Close that one, or wait for it to end.`,
      )
    case 'SQLITE_READONLY':
      return readOnlyFault(folder)
    case 'SQLITE_CANTOPEN':
      return new InputError(
        `${databasePath} cannot be opened. Check that you may read and write it.`,
      )
    case 'SQLITE_CORRUPT':
    case 'SQLITE_NOTADB':
      return new InputError(`${databasePath} is damaged. Restore the workspace from a backup.`)
    case 'SQLITE_FULL':
      return new MachineFault(
        `The disk that holds ${folder} is full. Earlier work is safe: free some space and try again.`,
      )
    case 'SQLITE_IOERR':
      return new MachineFault(
        `${databasePath} could not be read or written. Check that its disk is connected and has space, and try again.`,
      )
    default:
      return error
  }
}

/**
 * Ignores a `MachineFault` from an optional write, and rethrows any other error. SQLite may report
 * a full disk as any I/O error.
 */
export function ignoreDiskFull(error: unknown): void {
  if (!(error instanceof MachineFault)) throw error
}
