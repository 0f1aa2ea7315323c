import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { readPage } from '../../../renderer/screens/help/sections'

export const root = join(import.meta.dirname, '../../..')

/** The files under a folder of the repository, by their paths within that folder. */
export function filesUnder(folder: string, ending: RegExp) {
  return readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' })
    .filter((path) => ending.test(path))
    .map((path) => path.replaceAll('\\', '/'))
}

export const textOf = (path: string) => readFileSync(join(root, 'docs', path), 'utf8')

export const manual = filesUnder('docs', /\.md$/).map((path) => readPage(path, textOf(path)))
