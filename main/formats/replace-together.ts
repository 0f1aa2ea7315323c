import { existsSync, statSync } from 'node:fs'
import { readdir } from 'node:fs/promises'
import { join } from 'node:path'
import { withScratchFolder } from './scratch-folder'
import { makeFolder, renameWhenFree, writeFault } from './write-atomically'

/**
 * Replaces a set of files together. `write` makes them in a staging folder, and they are then moved
 * into `folderPath`. If anything fails, the old files are kept.
 */
export async function replaceTogether<Value>(
  folderPath: string,
  write: (stagingPath: string) => Promise<Value>,
): Promise<Value> {
  await makeFolder(folderPath)
  return withScratchFolder(
    async (scratchPath) => {
      const [newPath, oldPath] = ['new', 'old'].map((name) => join(scratchPath, name))
      for (const path of [newPath, oldPath]) await makeFolder(path)
      const value = await write(newPath)
      const names = await readdir(newPath)
      const isFile = (name: string): boolean =>
        existsSync(join(folderPath, name)) && !statSync(join(folderPath, name)).isDirectory()
      const moves = [
        ...names.filter(isFile).map((name) => ({ name, from: folderPath, to: oldPath })),
        ...names.map((name) => ({ name, from: newPath, to: folderPath })),
      ]
      for (const [done, { name, from, to }] of moves.entries()) {
        try {
          await renameWhenFree(join(from, name), join(to, name))
        } catch (error) {
          for (const move of moves.slice(0, done).reverse())
            await renameWhenFree(join(move.to, move.name), join(move.from, move.name))
          throw writeFault(error, join(folderPath, name))
        }
      }
      return value
    },
    join(folderPath, '.gyrus'),
    0o777,
  )
}
