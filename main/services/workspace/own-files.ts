import { existsSync, realpathSync } from 'node:fs'
import { basename, dirname, join, relative, resolve, sep } from 'node:path'
import type { CallName } from '../../contract/api'
import { InputError } from '../../contract/errors'
import { databaseName } from '../../store/workspace'

/** The names that Gyrus gives within a workspace. A user may keep other files there. */
const ownName =
  /^(workspace\.sqlite(-\w+)?$|(volumes|derived)\/[0-9a-f]{32}\.|runs\/\d+(\/|$)|models\/\d+\.gyrus|backups\/version-\d+\.sqlite$)/i

/** The calls that write to a path under another key than `outPath` or `outputPath`. */
const otherOutputKeys: Partial<Record<CallName, string>> = {
  'cohorts.export': 'path',
  'cohorts.exportSegmentations': 'path',
  'studies.save': 'path',
  'cluster.plan': 'path',
  'workspace.backup': 'path',
  'workspace.restore': 'path',
  'preprocessing.strip': 'brainPath',
}

/** With links followed, as far as it exists. */
function realPathOf(path: string): string {
  if (existsSync(path)) return realpathSync(path)
  return dirname(path) === path ? path : join(realPathOf(dirname(path)), basename(path))
}

function workspaceOwning(path: string, folder = dirname(path)): string | undefined {
  const name = relative(folder, path).replaceAll(sep, '/')
  if (ownName.test(name) && existsSync(join(folder, databaseName))) return folder
  return dirname(folder) === folder ? undefined : workspaceOwning(path, dirname(folder))
}

/** Refuses a call whose output would replace a file of any workspace, open or not. */
export function protectWorkspaces(call: CallName, input: unknown): void {
  const { mask, ...own } = input as Record<string, unknown> & { mask?: { outputPath?: string } }
  const keys = ['outPath', 'outputPath', otherOutputKeys[call] ?? []].flat()
  for (const path of [...keys.map((key) => own[key]), mask?.outputPath]) {
    const owner = typeof path === 'string' && workspaceOwning(realPathOf(resolve(path)))
    if (owner) {
      throw new InputError(
        `${path} is a name that the workspace ${owner} keeps for its own files. Write to another place.`,
      )
    }
  }
}
