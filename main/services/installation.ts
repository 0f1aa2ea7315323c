import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

/** The package's folder. This module is two levels below it, both as source and when built. */
export const packagePath = join(fileURLToPath(import.meta.url), '..', '..', '..')

/**
 * In the installed app the package is an archive, which only Electron's patched `fs` can read.
 * Workers start threads and load native code, so they run from the plain files beside it.
 */
const plainPath = packagePath.replace(/\.asar$/, '.asar.unpacked')

export const workerPath = join(plainPath, 'out', 'main', 'worker.js')

export const resourcesPath = join(plainPath, 'resources')
