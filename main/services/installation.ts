import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

/** The package's folder. This module is two levels below it, as source and as a built chunk. */
export const packagePath = join(fileURLToPath(import.meta.url), '..', '..', '..')

export const workerPath = join(packagePath, 'out', 'main', 'worker.js')

export const resourcesPath = join(packagePath, 'resources')
