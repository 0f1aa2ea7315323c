import { spawnSync } from 'node:child_process'
import { join } from 'node:path'

export const cliPath = join(import.meta.dirname, '../../out/main/cli.js')

/** Runs the built command line. */
export function gyrus(...args: string[]) {
  return spawnSync(process.execPath, [cliPath, ...args], { encoding: 'utf8', maxBuffer: 1 << 28 })
}
