import { readdirSync, realpathSync, statSync } from 'node:fs'
import { join, relative, sep } from 'node:path'
import { isFolder } from '../image/file-bytes'
import { withFileErrors, FileError } from '../image/file-error'
import { archiveAt, isZipName } from '../image/zip-archive'

const maxFiles = 1_000_000
const maxDepth = 32

export interface Listing {
  /** Sorted. A file in a ZIP archive has a path such as `export.zip/series/1.dcm`. */
  readonly files: string[]
  /** The folders and archives below the root that could not be opened. */
  readonly unreadable: FileError[]
}

/** Hidden files and folders that operating systems and archivers create. */
const isClutter = (name: string): boolean =>
  /^(\.|__MACOSX$|\$RECYCLE\.BIN$|System Volume Information$)/.test(name)

/** The archived files below a path. Undefined if the path is neither an archive nor inside one. */
function archivedFiles(folder: string): string[] | undefined {
  const archive = archiveAt(folder)
  const isWanted = (path: string): boolean =>
    path.startsWith(folder + sep) && !relative(folder, path).split(sep).some(isClutter)
  return archive && [...archive.keys()].filter(isWanted)
}

/** Every file below a folder or in an archive, following links once; or the path itself where it is a file. */
export function listFiles(root: string): Listing {
  if (!isFolder(root)) return { files: [root], unreadable: [] }
  const files: string[] = []
  const unreadable: FileError[] = []
  const visited = new Set<string>()
  const isTooLarge = (depth: number): boolean => files.length > maxFiles || depth > maxDepth
  const skipping = (what: string, open: () => void): void => {
    try {
      open()
    } catch (error) {
      if (!(error instanceof FileError) || error.path === root) throw error
      unreadable.push(new FileError(error.path, `${what} cannot be opened: ${error.reason}`))
    }
  }
  const visit = (folder: string, depth: number): void => {
    const archived = archivedFiles(folder)
    for (const path of archived ?? []) files.push(path)
    if (isTooLarge(depth)) {
      throw new FileError(
        root,
        'it holds over 1,000,000 files, or is over 32 folders deep. Take it in parts.',
      )
    }
    if (archived) return
    const entries = withFileErrors(folder, () => readdirSync(folder, { withFileTypes: true }))
    const real = withFileErrors(folder, () => realpathSync(folder))
    const isWorkspace = depth > 0 && entries.some(({ name }) => name === 'workspace.sqlite')
    if (visited.has(real) || isWorkspace) return
    visited.add(real)
    for (const entry of entries.filter(({ name }) => !isClutter(name))) {
      const path = join(folder, entry.name)
      skipping(isZipName(path) ? 'an archive' : 'a folder', () => {
        const target = entry.isSymbolicLink()
          ? withFileErrors(path, () => statSync(path, { throwIfNoEntry: false }))
          : entry
        if (target?.isDirectory() || (target?.isFile() && isZipName(path))) visit(path, depth + 1)
        // A broken link is listed, so that it is reported rather than missed.
        else if (!target || target.isFile()) files.push(path)
      })
    }
  }
  visit(root, 0)
  return { files: files.sort(), unreadable }
}
