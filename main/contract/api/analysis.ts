import * as z from 'zod'
import { resultFileNames } from '../report'
import type { Conclusion } from '../results'
import { trainingTable } from '../training-table'
import { call } from './call'
import { includeTrainingRows } from './models'
import { folderToWrite, pathToRead } from './paths'

export const analysisCalls = {
  'analysis.train': call(
    trainingTable.extend({
      studyPath: pathToRead
        .optional()
        .describe('A study file, whose "analysis" section and seed are used.'),
      seed: z.int().min(0).optional().describe("The random seed. By default, the study's."),
      includeTrainingRows,
      outPath: folderToWrite(...resultFileNames).describe('The folder for the results.'),
    }),
    'Training on a table',
  ).returns<Conclusion>(),
}
