import * as z from 'zod'
import { pathToRead } from './api/paths'
import { survivalColumns, tableOptions } from './tables'

const column = z.string().min(1)
const names = z.array(z.string().min(1)).default([])

/** The id of a table that has none: each row's number. */
export const rowId = 'row'

/** How a table of features becomes a dataset. */
export const trainingTable = z.strictObject({
  path: pathToRead.describe('A CSV, TSV or XLSX table with a row for each case.'),
  reading: tableOptions.prefault({}).describe('How to read the table.'),
  id: column
    .default(rowId)
    .describe(
      'The column that names each row. Rows with the same id stay in one fold. A table with no such column needs none.',
    ),
  target: column.optional().describe('The column of classes to predict.'),
  positive: names.describe('The values of the target that form the positive class.'),
  negative: names.describe(
    'The values that form the negative class. Where only one class is given, the other is all the rest.',
  ),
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
  patient: column
    .optional()
    .describe("The column of patients, where a patient's rows have different ids."),
  patientSeparator: z
    .string()
    .min(1)
    .optional()
    .describe(
      'The patient is the part of the id before the last such text, as _ gives P7 for P7_2.',
    ),
  vote: z.boolean().default(false).describe('Rows with the same id vote on one prediction.'),
  site: column.optional().describe('The column of sites, for ComBat and leave-one-site-out.'),
  volume: column
    .optional()
    .describe(
      "The column of tumour volume, for the volume-only baseline. By default, PyRadiomics' or Gyrus's own.",
    ),
})
export type TrainingTable = z.output<typeof trainingTable>
