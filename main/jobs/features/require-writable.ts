import { accessSync, constants, existsSync, statSync } from 'node:fs'
import { dirname } from 'node:path'
import { InputError } from '../../contract/errors'

/** Refuses a folder that cannot be made or written to, before hours are spent on what would go in it. */
export function requireWritable(folderPath: string): void {
  let nearest = folderPath
  while (!existsSync(nearest) && dirname(nearest) !== nearest) nearest = dirname(nearest)
  if (statSync(nearest, { throwIfNoEntry: false })?.isFile()) {
    throw new InputError(
      `${nearest} is a file, and the output needs a folder there. Choose another place.`,
    )
  }
  try {
    accessSync(nearest, constants.W_OK)
  } catch {
    throw new InputError(`${nearest} cannot be written to. Choose another place for the output.`)
  }
}
