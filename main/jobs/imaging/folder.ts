import { sequenceRules } from '../../contract/folder'
import type { ImagingJobs } from '../../contract/jobs/imaging'
import { parseInput } from '../../contract/parse-input'
import { scanFolder } from '../../formats/folder/scan-folder'
import { readBytes } from '../../formats/image/file-bytes'
import { FileError } from '../../formats/image/file-error'
import type { Job } from '../job'

export const scan: Job<ImagingJobs['imaging.scanFolder']> = ({ path }, progress) =>
  scanFolder(path, progress)

export const readRules: Job<ImagingJobs['imaging.readRules']> = async ({ path }) => {
  const { parseDocument } = await import('yaml')
  const document = parseDocument(readBytes(path).toString())
  if (document.errors.length > 0) throw new FileError(path, document.errors[0].message)
  return parseInput(sequenceRules, document.toJS(), path)
}
