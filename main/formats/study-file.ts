import { stringify } from 'yaml'
import { parseInput } from '../contract/parse-input'
import { type Study, studySettings } from '../contract/study'
import { writeAtomically } from './write-atomically'
import { readYaml } from './yaml-file'

export async function readStudy(path: string): Promise<Study> {
  return parseInput(studySettings, await readYaml(path), path)
}

/** Writes every setting, so that the file means the same even if a default changes. */
export async function writeStudy(path: string, study: Study): Promise<void> {
  await writeAtomically(path, stringify(study, { aliasDuplicateObjects: false, lineWidth: 100 }))
}
