import { dirname } from 'node:path'
import { InputError, MachineFault } from '../contract/errors'

export class WorkspaceInUse extends InputError {}

export function readOnlyFault(folder: string): InputError {
  return new InputError(
    `${folder} is read-only, so nothing was saved. Copy the workspace to a folder that you can write to.`,
  )
}

/** Says what a fault of SQLite means to the user. Any other error is a bug and passes through. */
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

/** For a write that work can go on without. SQLite may report a full disk as any failure to write. */
export function unlessDiskIsFull(error: unknown): void {
  if (!(error instanceof MachineFault)) throw error
}
