import { existsSync } from 'node:fs'
import { join, resolve } from 'node:path'

const root = resolve(
  process.env.GYRUS_REFERENCE_DATA ?? join(import.meta.dirname, '../../../shared/data'),
)

/** For `describe.skipIf`. Never true in CI, where missing data must fail. */
export const noReferenceData = !existsSync(root) && !process.env.CI

export const referencePath = (...parts: string[]) => join(root, ...parts)
