import { readdir, readFile } from 'node:fs/promises'
import { basename, join } from 'node:path'
import type { Template } from '../../contract/api/studies'
import type { JobInput } from '../../contract/jobs'
import { parseInput } from '../../contract/parse-input'
import { type Study, studySettings } from '../../contract/study'
import { readStudy, writeStudy } from '../../formats/study-file'

export function read({ path }: JobInput<'studies.read'>): Promise<Study> {
  return readStudy(path)
}

export function write({ path, study }: JobInput<'studies.write'>): Promise<void> {
  return writeStudy(path, parseInput(studySettings, study, 'The study'))
}

export async function templates({
  folderPath,
}: JobInput<'studies.templates'>): Promise<Template[]> {
  const names = (await readdir(folderPath)).filter((name) => name.endsWith('.yaml')).sort()
  return Promise.all(
    names.map(async (name) => {
      const path = join(folderPath, name)
      const text = await readFile(path, 'utf8')
      return { id: basename(name, '.yaml'), text, study: await readStudy(path) }
    }),
  )
}
