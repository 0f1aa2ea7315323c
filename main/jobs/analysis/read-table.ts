import type { AnalysisJobs } from '../../contract/jobs/analysis'
import { writeDatasetFile } from '../../formats/dataset-file'
import { readCohortData } from '../../formats/training-table'
import type { Job } from '../job'

export const readTrainingTable: Job<AnalysisJobs['analysis.readTable']> = async ({
  table,
  subgroups,
  datasetPath,
}) => {
  const { data, notes } = await readCohortData(table, subgroups)
  await writeDatasetFile(datasetPath, data)
  return notes
}
