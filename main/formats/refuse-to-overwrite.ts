import { existsSync, statSync } from 'node:fs'
import { InputError } from '../contract/errors'

/** A file's identity, which is the same through a link or in another letter case. */
function identityOf(path: string): string {
  if (!existsSync(path)) return path
  const { dev, ino } = statSync(path, { bigint: true })
  return `${dev}:${ino}`
}

export function refuseToOverwrite(
  outputPaths: readonly string[],
  inputPaths: readonly (string | undefined)[],
): void {
  const taken = new Set(inputPaths.filter((path) => path !== undefined).map(identityOf))
  for (const path of outputPaths) {
    if (taken.has(identityOf(path))) {
      throw new InputError(
        `${path} would be written over, and it is also an input or another output. Write to another place.`,
      )
    }
    taken.add(identityOf(path))
  }
}
