import { randomUUID } from 'node:crypto'
import { mkdir, rename, rm, stat, writeFile } from 'node:fs/promises'
import { dirname } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { InputError, MachineFault } from '../contract/errors'

export type Contents = Parameters<typeof writeFile>[1]

const full = 'the disk is full. Free some space and try again; finished work is kept.'
const forbidden = 'its folder is read-only. Choose another, or change its permissions.'
const held = 'another program has it open, or it is protected. Close it there and try again.'
const misplaced = 'a file and a folder would share a name. Choose another path.'

/** Converts a failed write to a message for the user. An unknown error is returned unchanged. */
export function writeFault(error: unknown, path: string): unknown {
  const cannot = `${path} cannot be written:`
  switch ((error as NodeJS.ErrnoException).code) {
    case 'ENOSPC':
    case 'EDQUOT':
      return new MachineFault(`${cannot} ${full}`)
    case 'EROFS':
    case 'EACCES':
      return new InputError(`${cannot} ${forbidden}`)
    case 'EPERM':
    case 'EBUSY':
      return new InputError(`${cannot} ${held}`)
    case 'EISDIR':
    case 'ENOTDIR':
    case 'EEXIST':
      return new InputError(`${cannot} ${misplaced}`)
    default:
      return error
  }
}

/** Makes a folder and those above it. One that exists is left alone: Windows refuses to make a drive's root. */
export async function makeFolder(path: string, mode?: number): Promise<void> {
  if ((await stat(path).catch(() => null))?.isDirectory()) return
  await mkdir(path, { recursive: true, mode }).catch((error: unknown) => {
    throw writeFault(error, path)
  })
}

/** Windows will not replace an open file, and a virus scanner briefly opens every new one. */
export async function renameWhenFree(from: string, to: string, waitMs = 10): Promise<void> {
  try {
    await rename(from, to)
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException
    if ((code !== 'EPERM' && code !== 'EBUSY') || waitMs > 2000) throw error
    await setTimeout(waitMs)
    await renameWhenFree(from, to, 2 * waitMs)
  }
}

/** Writes under a temporary name and renames, so that a file is never left incomplete. */
export async function writeAtomically(path: string, contents: Contents): Promise<void> {
  const temporaryPath = `${path}.${randomUUID()}.partial`
  try {
    await makeFolder(dirname(path))
    await writeFile(temporaryPath, contents, { flush: true })
    await renameWhenFree(temporaryPath, path)
  } catch (error) {
    await rm(temporaryPath, { force: true }).catch(() => undefined)
    throw writeFault(error, path)
  }
}
