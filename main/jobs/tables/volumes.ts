import { InputError } from '../../contract/errors'
import type { TableJobs } from '../../contract/jobs/tables'
import { readSeries } from '../../formats/image'
import { readSegmentation, writeSegmentation } from '../../formats/segmentation'
import type { Job } from '../job'

export const exportSegmentation: Job<TableJobs['tables.exportSegmentation']> = async ({
  volumePath,
  labels,
  path,
}) => {
  await writeSegmentation(path, { ...(await readSegmentation(volumePath)), labels })
}

export const checkVolume: Job<TableJobs['tables.checkVolume']> = async ({ path, kind }) => {
  try {
    await (kind === 'segmentation' ? readSegmentation(path) : readSeries(path))
    return null
  } catch (error) {
    if (error instanceof InputError) return error.message
    throw error
  }
}
