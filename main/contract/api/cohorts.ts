import * as z from 'zod'
import type { CohortName, Edit, Patient } from '../cohort'
import { condition } from '../cohort-filter'
import type { CohortContents, CohortListing } from '../cohort-listing'
import { cohortChoice, type ImportEffects } from '../import'
import { labelNaming } from '../../engine/image/labels'
import {
  type TableImportResult,
  mainEndpoint,
  tableImport,
  type TablePreview,
} from '../table-import'
import type { CaseFailure } from '../tasks'
import { call } from './call'
import { dicomFormat } from './imaging'
import { fileToWrite, folderToWrite, pathToRead } from './paths'
import type { Deletion } from './workspace'

export interface CohortSummary extends CohortName {
  readonly patients: number
}

const name = z.string().trim().min(1).max(200)
const patientIds = z.array(z.int())
const ofCohort = z.strictObject({ cohort: cohortChoice })
const ofPatient = z.strictObject({
  patientId: z.int().describe("The patient's id in the workspace."),
})
const edit = ofPatient.extend({
  examId: z
    .int()
    .nullable()
    .default(null)
    .describe('The one exam to change. By default, the whole patient.'),
  everyExam: z
    .boolean()
    .default(false)
    .describe("Change the whole patient, though the exams' values differ."),
  reason: z.string().default('').describe('Why, for the history.'),
})
const toFiles = ofCohort.extend({
  replace: z.boolean().default(false).describe('Write over files that exist.'),
})

const maskFormat = z.enum(['seg.nrrd', 'nii.gz', ...dicomFormat.options])

export type MaskFormat = z.output<typeof maskFormat>

const removal = ofCohort.extend({
  what: z
    .union([
      z.strictObject({ kind: z.enum(['variable', 'table']), name }),
      z.strictObject({ kind: z.literal('cohort') }),
    ])
    .describe('A variable with its history, an imported feature table, or the whole cohort.'),
})

export type Removal = z.output<typeof removal>

export const cohortCalls = {
  /** Previews the import of a manifest, a clinical table or a feature table. Changes nothing. */
  'tables.preview': call(tableImport).returns<TablePreview & { effects: ImportEffects }>(),
  /** The names of a workbook's sheets. */
  'tables.sheets': call(tableImport.pick({ path: true })).returns<string[]>(),
  'tables.import': call(tableImport, 'Importing a table').returns<TableImportResult>(),
  /** As `tables.import`, but refuses a table that names no images. */
  'cohorts.importManifest': call(tableImport, 'Importing a manifest').returns<TableImportResult>(),
  'cohorts.list': call(z.strictObject({})).returns<CohortSummary[]>(),
  'cohorts.listing': call(ofCohort).returns<CohortListing & CohortContents>(),
  'cohorts.patient': call(ofPatient).returns<Patient>(),
  'cohorts.history': call(ofPatient).returns<Edit[]>(),
  'cohorts.addVariable': call(
    ofCohort.extend({
      name: name.describe("The variable's name."),
      type: z.enum(['number', 'category', 'text']).describe('What it holds.'),
    }),
  ).returns<void>(),
  'cohorts.setValue': call(
    edit.extend({
      variable: name.describe("The variable's name."),
      value: z
        .union([z.number(), z.string()])
        .nullable()
        .describe('The new value. Null or empty is missing.'),
    }),
  ).returns<void>(),
  'cohorts.setSurvival': call(
    edit.extend({
      endpoint: name.default(mainEndpoint).describe("The endpoint's name."),
      value: z
        .strictObject({
          days: z.number().min(0).describe('Days to the event or to censoring.'),
          event: z.boolean().describe('Whether the event happened.'),
        })
        .nullable()
        .describe('The new record. Null is missing.'),
    }),
  ).returns<void>(),
  'cohorts.exclude': call(
    ofCohort.extend({
      patientIds: patientIds.describe('The patients.'),
      reason: z
        .string()
        .trim()
        .min(1)
        .nullable()
        .describe('Why studies leave them out. Null includes them again.'),
    }),
  ).returns<void>(),
  'cohorts.createSubset': call(
    ofCohort.extend({
      name: name.describe("The subset's name."),
      filter: z.array(condition).default([]).describe('Conditions that a patient must all meet.'),
      patientIds: patientIds.optional().describe('Only these patients.'),
    }),
  ).returns<CohortSummary>(),
  'cohorts.removeSubset': call(ofCohort).returns<void>(),
  'cohorts.previewRemoval': call(removal).returns<Deletion>(),
  'cohorts.remove': call(removal, 'Deleting data').returns<Deletion>(),
  'cohorts.rename': call(ofCohort.extend({ name: name.describe('The new name.') })).returns<void>(),
  /** Changes the cohort's list of labels. Returns the number of segmentations that changed. */
  'cohorts.nameLabels': call(
    ofCohort.extend({
      naming: labelNaming,
      colours: z
        .record(z.string(), z.string().regex(/^#[0-9a-f]{6}$/i))
        .default({})
        .describe('A colour such as #d55e00 for each value that is to change.'),
    }),
  ).returns<number>(),
  /**
   * Permanently replaces the scans with defaced copies. Returns the number of scans that changed.
   */
  'cohorts.deface': call(ofCohort, 'Removing faces').returns<number>(),
  /** Writes CSV, TSV or XLSX, by the extension. Returns the number of rows. */
  'cohorts.export': call(
    toFiles.extend({
      path: fileToWrite.describe('The file to write.'),
      excluded: z
        .boolean()
        .default(false)
        .describe('Include excluded patients, with their reasons.'),
    }),
    'Exporting the cohort',
  ).returns<number>(),
  /** Writes each reader's latest masks into a folder. */
  'cohorts.exportSegmentations': call(
    toFiles.extend({
      path: folderToWrite().describe('The folder for the masks.'),
      format: maskFormat.default('seg.nrrd').describe('NIfTI keeps neither names nor overlaps.'),
      sourcePath: pathToRead
        .optional()
        .describe('For DICOM: a folder with the series that the masks were drawn on.'),
    }),
    'Exporting segmentations',
  ).returns<{ files: number; failures: readonly CaseFailure[] }>(),
}
