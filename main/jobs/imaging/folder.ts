import { sequenceRules } from '../../contract/folder'
import type { ImagingJobs } from '../../contract/jobs/imaging'
import { parseInput } from '../../contract/parse-input'
import { scanFolder } from '../../formats/folder/scan-folder'
import type { Job } from '../job'

export const scan: Job<ImagingJobs['imaging.scanFolder']> = ({ path }, progress) =>
  scanFolder(path, progress)

export const readRules: Job<ImagingJobs['imaging.readRules']> = async ({ path }) => {
  const { readYaml } = await import('../../formats/yaml-file')
  return parseInput(sequenceRules, await readYaml(path), path)
}
