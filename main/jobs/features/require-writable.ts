import { existsSync, mkdtempSync, rmdirSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { writeFault } from '../../formats/write-atomically'

/**
 * Refuses a folder that cannot be made or written to, before hours are spent on what would go in it.
 * Only an attempt shows that, since asking the system ignores Windows' access lists.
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
