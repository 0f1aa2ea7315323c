import { statSync } from 'node:fs'
import { InputError } from '../contract/errors'

/** The same for every name of one file: through a link, or in another letter case. */
function identityOf(path: string): string {
  const stats = statSync(path, { bigint: true, throwIfNoEntry: false })
  return stats ? `${stats.dev}:${stats.ino}` : path
}

export function refuseToOverwrite(
  outputPaths: readonly (string | undefined)[],
  inputPaths: readonly (string | undefined)[],
): void {
  const taken = new Set(inputPaths.filter((path) => path !== undefined).map(identityOf))
  for (const path of outputPaths.filter((output) => output !== undefined)) {
    if (taken.has(identityOf(path))) {
      throw new InputError(`${path} is also an input or another output. Give it a name of its own.`)
    }
    taken.add(identityOf(path))
  }
}
