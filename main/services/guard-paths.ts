import { existsSync, realpathSync, statSync } from 'node:fs'
import { basename, dirname, join, relative, resolve, sep } from 'node:path'
import type { TaggedPath } from '../contract/api/paths'
import { InputError } from '../contract/errors'
import { refuseToOverwrite } from '../formats/refuse-to-overwrite'
import { databaseName } from '../store/workspace'

/** The names of the files that Gyrus writes in a workspace. A user may keep other files there. */
const workspaceFileName =
  /^(workspace\.sqlite(-\w+)?$|(volumes|derived|segmenters)\/[0-9a-f]{32}\.|runs\/\d+(\/|$)|models\/\d+\.gyrus|backups\/version-\d+\.sqlite$)/i

/** Resolves symbolic links in the part of the path that exists. */
function realPathOf(path: string): string {
  if (existsSync(path)) return realpathSync(path)
  return dirname(path) === path ? path : join(realPathOf(dirname(path)), basename(path))
}

function workspaceOwning(path: string, folder = dirname(path)): string | undefined {
  const name = relative(folder, path).replaceAll(sep, '/')
  if (workspaceFileName.test(name) && existsSync(join(folder, databaseName))) return folder
  return dirname(folder) === folder ? undefined : workspaceOwning(path, dirname(folder))
}

function protectWorkspaces(path: string): void {
  const owner = workspaceOwning(realPathOf(resolve(path)))
  if (!owner) return
  throw new InputError(
    `${path} is a name that the workspace ${owner} keeps for its own files. Write to another place.`,
  )
}

/**
 * Refuses a call that would overwrite one of its inputs, or a file of any workspace, open or not.
 */
export function guardPaths(paths: readonly TaggedPath[]): void {
  const inputs = paths.filter(({ use }) => use === 'read').map(({ path }) => path)
  const files = paths.flatMap((tagged) => {
    if (tagged.use === 'folder') return tagged.names.map((name) => join(tagged.path, name))
    return tagged.use === 'file' ? [tagged.path] : []
  })
  for (const { use, path } of paths) if (use !== 'read') protectWorkspaces(path)
  for (const path of files) {
    if (existsSync(path) && statSync(path).isDirectory()) {
      throw new InputError(`${path} is a folder. Give the name of the file to write.`)
    }
  }
  refuseToOverwrite(files, inputs)
}
