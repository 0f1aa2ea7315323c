import { readdirSync, realpathSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { accessing, FileError } from '../image/file-error'

const mostFiles = 1_000_000
const mostDepth = 32

/** What systems and archivers leave about. */
const isClutter = (name: string): boolean =>
  /^(\.|__MACOSX$|\$RECYCLE\.BIN$|System Volume Information$)/.test(name)

/** Every file below a folder, sorted, following links once; or the path itself where it is a file. */
export function listFiles(root: string): string[] {
  if (!accessing(root, () => statSync(root)).isDirectory()) return [root]
  const files: string[] = []
  const visited = new Set<string>()
  const visit = (folder: string, depth: number): void => {
    const entries = accessing(folder, () => readdirSync(folder, { withFileTypes: true }))
    const real = realpathSync(folder)
    const isWorkspace = depth > 0 && entries.some(({ name }) => name === 'workspace.sqlite')
    if (visited.has(real) || isWorkspace) return
    visited.add(real)
    for (const entry of entries.filter(({ name }) => !isClutter(name))) {
      const path = join(folder, entry.name)
      const target = entry.isSymbolicLink()
        ? accessing(path, () => statSync(path, { throwIfNoEntry: false }))
        : entry
      // A broken link is listed, so that it is reported rather than missed.
      if (!target || target.isFile()) files.push(path)
      if (files.length > mostFiles || depth > mostDepth) {
        throw new FileError(
          root,
          'it holds over 1,000,000 files, or is over 32 folders deep. Take it in parts.',
        )
      }
      if (target?.isDirectory()) visit(path, depth + 1)
    }
  }
  visit(root, 0)
  return files.sort()
}
