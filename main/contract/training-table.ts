import * as z from 'zod'
import { pathToRead } from './api/paths'
import { classOptions, personOptions, survivalColumns, tableOptions } from './tables'

const column = z.string().min(1)
const names = z.array(z.string().min(1)).default([])

/** How a table of features becomes a cohort and a study. */
export const trainingTable = z.strictObject({
  path: pathToRead.describe('A CSV, TSV or XLSX table with a row for each case.'),
  reading: tableOptions.prefault({}).describe('How to read the table.'),
  id: column
    .optional()
    .describe(
      'The column that names each row. By default it is recognised, or the rows are numbered.',
    ),
  target: column.optional().describe('The column of classes to predict.'),
  ...classOptions.shape,
  survival: survivalColumns.prefault({}).describe('The survival endpoint.'),
  covariates: names.describe(
    'Clinical columns: kept in every model, and a baseline by themselves.',
  ),
  features: names.describe(
    'Take only these columns as features; * stands for any text. By default, every numeric column of the table that no option names.',
  ),
  exclude: names.describe('Columns that are not features; * stands for any text.'),
  joinPaths: z
    .array(pathToRead)
    .max(20)
    .default([])
    .describe(
      'Another table, joined by id. Only its patient column and those that an option names are used.',
    ),
  joinId: column.optional().describe('The id column of a joined table, if its name differs.'),
  ...personOptions.shape,
  vote: z.boolean().default(false).describe('Rows with the same id vote on one prediction.'),
  site: column.optional().describe('The column of sites, for ComBat and leave-one-site-out.'),
  volume: column
    .optional()
    .describe(
      "The column of tumour volume, for the volume-only baseline. By default, PyRadiomics' or Gyrus's own.",
    ),
})
export type TrainingTable = z.output<typeof trainingTable>
