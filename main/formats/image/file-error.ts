import { InputError } from '../../engine/input-error'
import type { Remedy } from '../../engine/message'

/** The reason is stored separately from the path, since a path may contain a patient's name. */
export class FileError extends InputError {
  constructor(
    readonly path: string,
    readonly reason: string,
    ...remedies: readonly Remedy[]
  ) {
    super(`${path}: ${reason}`, ...remedies)
  }
}

export function truncated(path: string): FileError {
  return new FileError(path, 'the file is truncated or damaged. Copy or export it again.')
}

export function notGreyscale(path: string): FileError {
  return new FileError(
    path,
    'this is a colour or vector image, with several values in each voxel. Give the original greyscale scan.',
  )
}

const systemReasons = new Map([
  ['ENOENT', 'there is no such file or folder. Check the path.'],
  ['ENOTDIR', 'there is no such file or folder. Check the path.'],
  ['EACCES', 'permission to read it is denied. Check its permissions.'],
  ['EPERM', 'permission to read it is denied. Check its permissions.'],
  ['EISDIR', 'this is a folder, where a file is needed.'],
  ['ELOOP', 'this is a link that leads back to itself.'],
])

/** Runs a file system call, and converts errors that the user can solve into plain messages. */
export function withFileErrors<Value>(path: string, access: () => Value): Value {
  try {
    return access()
  } catch (error) {
    const reason = systemReasons.get((error as NodeJS.ErrnoException).code ?? '')
    throw reason ? new FileError(path, reason) : error
  }
}
