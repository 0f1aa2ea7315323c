import { existsSync, mkdtempSync, rmdirSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { writeFault } from '../../formats/write-atomically'

/**
 * Refuses a folder that cannot be created or written to, before long work starts. It tries a real
 * write, since `fs.access` ignores Windows's access lists.
 */
export function requireWritable(folderPath: string): void {
  let nearest = folderPath
  while (!existsSync(nearest) && dirname(nearest) !== nearest) nearest = dirname(nearest)
  try {
    rmdirSync(mkdtempSync(join(nearest, '.gyrus-')))
  } catch (error) {
    throw writeFault(error, folderPath)
  }
}
