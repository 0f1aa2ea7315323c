import { readdirSync, readFileSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { rename } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { writeAtomically } from '../../../main/formats/write-atomically'

vi.mock('node:fs/promises', async (original) => {
  const real = await original<typeof import('node:fs/promises')>()
  return { ...real, rename: vi.fn(real.rename) }
})
vi.mock('node:timers/promises', () => ({ setTimeout: async () => undefined }))

// What Windows answers to a rename over a file that is open.
const refusal = Object.assign(new Error('operation not permitted'), { code: 'EPERM' })
let folder: string
let path: string

beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'gyrus-open-'))
  path = join(folder, 'features.csv')
  writeFileSync(path, 'old')
})
afterEach(() => {
  vi.mocked(rename).mockReset()
  rmSync(folder, { recursive: true })
})

test('a file that is open for a moment is replaced', async () => {
  vi.mocked(rename).mockRejectedValueOnce(refusal).mockRejectedValueOnce(refusal)
  await writeAtomically(path, 'new')
  expect(readFileSync(path, 'utf8')).toBe('new')
})

test('a file that stays open is kept, and named', async () => {
  vi.mocked(rename).mockRejectedValue(refusal)
  await expect(writeAtomically(path, 'new')).rejects.toThrow(/features\.csv.*has it open/)
  expect(readFileSync(path, 'utf8')).toBe('old')
  expect(readdirSync(folder)).toEqual(['features.csv'])
})
