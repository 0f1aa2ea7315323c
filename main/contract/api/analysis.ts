import * as z from 'zod'
import type { Conclusion } from '../results'
import { trainingTable } from '../training-table'
import { call, userPath } from './call'
import { includeTrainingRows } from './models'

export const analysisCalls = {
  'analysis.train': call(
    trainingTable.extend({
      studyPath: userPath
        .optional()
        .describe('A study file, whose "analysis" section and seed are used.'),
      seed: z.int().min(0).optional().describe("The random seed. By default, the study's."),
      includeTrainingRows,
      outPath: userPath.describe('The folder for the results.'),
    }),
    'Training on a table',
  ).returns<Conclusion>(),
}
