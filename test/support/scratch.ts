import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'

/** An empty folder that is removed when the test ends. */
export function scratchFolder() {
  const path = mkdtempSync(join(tmpdir(), 'gyrus-test-'))
  onTestFinished(() => rmSync(path, { recursive: true, force: true }))
  return path
}
