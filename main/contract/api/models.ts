import * as z from 'zod'
import { labelNaming } from '../../engine/image/labels'
import type { Note } from '../messages'
import {
  type ExternalValidation,
  type KeptValidation,
  type ListedModel,
  type ModelDetails,
  type Predictions,
  validationFiles,
} from '../model'
import { cohortChoice } from '../import'
import { classOptions, personOptions, survivalColumns, tableOptions } from '../tables'
import { segmenterChoice } from '../segmenting'
import { trainingTable } from '../training-table'
import { call } from './call'
import { fileToWrite, folderToWrite, pathToRead } from './paths'

const column = z.string().min(1)

const modelChoice = z.strictObject({
  modelId: z.int().optional().describe('A model of the workspace.'),
  modelPath: pathToRead.optional().describe('A model file.'),
})
export type ModelChoice = z.output<typeof modelChoice>

export const includeTrainingRows = z
  .boolean()
  .default(false)
  .describe(
    "Write a nearest-neighbour or kernel SVM model, though it consists of the training patients' feature values.",
  )

export const application = modelChoice.extend({
  inputPath: pathToRead.optional().describe('A table of features, or a manifest of scans.'),
  cohort: cohortChoice.describe('Without a file: the cohort of the workspace to take.'),
  cache: z
    .boolean()
    .default(false)
    .describe("Keep a manifest's images and features in the open workspace, as a new cohort."),
  reading: tableOptions.prefault({}).describe('How to read the file.'),
  id: column.optional().describe('The column that names each row. By default it is recognised.'),
  ...trainingTable.pick({ joinPaths: true, joinId: true }).shape,
  site: column.optional().describe("The column of sites. By default, the training data's."),
  newSite: z
    .enum(['leave', 'estimate'])
    .optional()
    .describe(
      'For a site that ComBat never saw: leave its features as they are, or estimate its effect from its own rows.',
    ),
  labels: labelNaming.optional(),
  sequenceNames: z
    .array(z.strictObject({ study: column, cohort: column }))
    .max(20)
    .default([])
    .describe("What these scans call the model's sequences."),
  segmenter: segmenterChoice.shape.segmenter.describe(
    "Segments the scans that have no mask: glioma, or a segmenter's file or id. By default, the model's own.",
  ),
  segmenterPath: segmenterChoice.shape.segmenterPath,
  columnNames: z
    .array(z.strictObject({ model: column, here: column }))
    .max(5000)
    .default([])
    .describe("What these data call the model's columns."),
  anyAlgorithm: z
    .boolean()
    .default(false)
    .describe('Measure scans although the model was trained on another version of the features.'),
})
export type Application = z.output<typeof application>

export const predicting = application.extend({
  details: z
    .boolean()
    .default(false)
    .describe(
      'Add survival probabilities, the features that drove each prediction, those over 3 standard deviations from their training mean, and the cause of a failure.',
    ),
  outPath: fileToWrite.optional().describe('A CSV, TSV or XLSX file for the predictions.'),
})

export const validating = application.extend({
  target: column
    .optional()
    .describe("The column of true classes. By default, the training data's."),
  ...classOptions.shape,
  survival: survivalColumns.prefault({}).describe('The endpoint. By default it is recognised.'),
  ...personOptions.shape,
  subgroups: z
    .array(column)
    .max(5)
    .default([])
    .describe('Columns that define subgroups. The model is also scored in each subgroup.'),
  seed: z.int().min(0).default(1).describe('The random seed of the bootstrap intervals.'),
  outPath: folderToWrite(...Object.values(validationFiles)).describe('The folder for the report.'),
})
export type Validating = z.output<typeof validating>

const cell = z.union([z.string(), z.number(), z.null()])

export const modelCalls = {
  'models.list': call(z.object({})).returns<ListedModel[]>(),
  'models.inspect': call(modelChoice).returns<ModelDetails>(),
  'models.import': call(z.strictObject({ path: pathToRead })).returns<ListedModel>(),
  'models.export': call(
    modelChoice.extend({
      outPath: fileToWrite,
      format: z.enum(['gyrus', 'onnx']).default('gyrus'),
      includeTrainingRows,
    }),
  ).returns<void>(),
  'models.delete': call(z.strictObject({ id: z.int() })).returns<void>(),
  'models.predict': call(predicting, 'Applying the model').returns<Predictions>(),
  /** Writes `Predictions.table` to a file. With no path, returns it as CSV text. */
  'models.savePredictions': call(
    z.strictObject({
      table: z.strictObject({ header: z.array(z.string()), rows: z.array(z.array(cell)) }),
      outPath: fileToWrite.optional(),
    }),
  ).returns<string>(),
  'models.lastValidation': call(z.strictObject({ id: z.int() })).returns<KeptValidation | null>(),
  'models.validate': call(validating, 'Validating the model').returns<{
    validation: ExternalValidation
    reportPath: string
    /** How the patients were read, who was left out, and the warnings. */
    notes: readonly Note[]
  }>(),
}
