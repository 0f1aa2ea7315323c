import { createReadStream } from 'node:fs'
import { rmdir, writeFile } from 'node:fs/promises'
import { dirname, join, relative } from 'node:path'
import type { CheckResult, FileCount } from '../../contract/api/workspace'
import { InputError, MachineFault } from '../../contract/errors'
import { withScratchFolder } from '../../formats/scratch-folder'
import { makeFolder, renameWhenFree } from '../../formats/write-atomically'
import { databaseName, fileFolders, type Workspace } from '../../store/workspace'
import type { Context } from '../context'
import { checkWorkspace } from './check'
import { countOf, filesAt, isWithin, namesIn } from './files'
import { connectTo, requireIdle, requireWorkspaceAt, switchTo } from './opening'

const chunkBytes = 1 << 22

async function requireEmptyFolder(path: string, source: string): Promise<void> {
  if (isWithin(source, path)) {
    throw new InputError(
      `${path} is inside the workspace. Choose a folder outside it, best on another disk.`,
    )
  }
  const held = await namesIn(path).catch(() => [path])
  if (held.length > 0)
    throw new InputError(
      `${path} is not an empty folder. Choose a new one: nothing is written over.`,
    )
}

/** Copies a workspace under a temporary name, and renames the copy when it is complete. */
async function copyWorkspace(
  context: Context,
  workspace: Workspace,
  path: string,
): Promise<FileCount> {
  await requireEmptyFolder(path, workspace.path)
  const copyInto = async (partialPath: string): Promise<void> => {
    // Copy the database first. Files are written before their rows, so every file that it refers to
    // already exists.
    await workspace.execute('vacuum into ?', [join(partialPath, databaseName)])
    const found = await Promise.all(
      fileFolders.map((folder) => filesAt(join(workspace.path, folder))),
    )
    const files = found.flat().filter((file) => !file.path.endsWith('.partial'))
    for (const [done, file] of files.entries()) {
      context.signal.throwIfAborted()
      context.progress('Copying', done, files.length)
      const target = join(partialPath, relative(workspace.path, file.path))
      await makeFolder(dirname(target))
      // A stream allocates a whole chunk for each read, however small the file.
      const highWaterMark = Math.min(file.bytes + 1, chunkBytes)
      await writeFile(target, createReadStream(file.path, { highWaterMark }), { flush: true })
    }
    // Windows will not rename on to a folder, even an empty one.
    await rmdir(path).catch(() => undefined)
    await renameWhenFree(partialPath, path)
  }
  await withScratchFolder(copyInto, path, 0o777).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'ENOSPC') throw error
    throw new MachineFault(
      `The disk that holds ${path} is full, so no copy was made. Free some space, or choose another disk.`,
    )
  })
  return countOf(await filesAt(path))
}

export function backUp(context: Context, path: string): Promise<FileCount> {
  return copyWorkspace(context, context.workspace(), path)
}

export async function restore(
  context: Context,
  backupPath: string,
  path: string,
): Promise<CheckResult> {
  requireWorkspaceAt(backupPath)
  requireIdle(context.session)
  const backup = await connectTo(backupPath, 'untouched')
  try {
    await copyWorkspace(context, backup, path)
  } finally {
    await backup.close()
  }
  return checkWorkspace(context, await switchTo(context.session, path), false)
}
