import { InputError } from '../../contract/errors'
import type { TableJobs } from '../../contract/jobs/tables'
import { withCohortValues } from '../../engine/image/cohort-labels'
import { readSeries } from '../../formats/image'
import { readSegmentation, writeSegmentation } from '../../formats/segmentation'
import type { Job } from '../job'

export const exportSegmentation: Job<TableJobs['tables.exportSegmentation']> = async ({
  volumePath,
  labels,
  cohortLabels,
  path,
}) => {
  const stored = { ...(await readSegmentation(volumePath)), labels }
  await writeSegmentation(path, withCohortValues(stored, cohortLabels))
}

export async function damageIn({
  path,
  kind,
}: Parameters<TableJobs['tables.checkVolume']>[0]): Promise<string | null> {
  try {
    await (kind === 'segmentation' ? readSegmentation(path) : readSeries(path))
    return null
  } catch (error) {
    if (error instanceof InputError) return error.message
    throw error
  }
}
