import * as z from 'zod'
import { resultFileNames } from '../report'
import {
  type DataChange,
  type DescriptiveRun,
  type RunDetails,
  type RunEnding,
  runFiles,
  type RunSummary,
  type Staleness,
  type StudyCheck,
} from '../run'
import type { Recipe, Study } from '../study'
import { cohortChoice } from '../import'
import { call } from './call'
import { fileToWrite, folderToWrite, pathToRead } from './paths'

/** A worker validates the study, so that starting Gyrus need not load the engine. */
const study = z.record(z.string(), z.unknown())
const studyOnCohort = z.object({ study, cohort: cohortChoice })
const selection = z
  .object({
    patients: z.array(z.string()),
    exams: z
      .array(z.object({ patient: z.string(), exam: z.string() }))
      .readonly()
      .optional(),
    unreadable: z.array(z.string()),
  })
  .describe(
    "A manifest's patients, where the cohort may hold others, and those it failed to import.",
  )
export const runRequest = studyOnCohort.extend({ selection: selection.optional() })
const runId = z.object({ id: z.int() })

export interface Template {
  readonly id: string
  /** The commented study file. */
  readonly text: string
  readonly study: Study
}

export interface StudyPreview {
  readonly subject: string
  /** With the sequences that were chosen for this cohort. */
  readonly recipe: Recipe
  /** The features in the exam's first row. */
  readonly features: readonly { readonly name: string; readonly value: number | null }[]
  readonly notes: readonly string[]
  /** How long this exam took. */
  readonly seconds: number
  /** The estimated time to measure all exams. Null if this exam came from the cache. */
  readonly cohortSeconds: number | null
}

/** A run's features by sample: the mean of the sample's rows, or NaN if all are missing. */
export interface RunFeatures {
  readonly samples: readonly { readonly name: string; readonly patient: string }[]
  readonly columns: readonly { readonly name: string; readonly values: Float64Array }[]
}

export const studyCalls = {
  'studies.templates': call(z.object({})).returns<Template[]>(),
  'studies.read': call(z.object({ path: pathToRead })).returns<Study>(),
  'studies.save': call(z.object({ path: fileToWrite, study })).returns<void>(),
  'studies.check': call(studyOnCohort).returns<StudyCheck>(),
  'studies.preview': call(
    studyOnCohort.extend({ patientId: z.int().optional() }),
    'Previewing the study',
  ).returns<StudyPreview>(),
  'runs.start': call(runRequest, 'Running the study').returns<RunEnding>(),
  'runs.repeat': call(runId, 'Repeating the run').returns<RunEnding>(),
  /** Runs an unfinished run's study again, on the current cohort. */
  'runs.resume': call(runId, 'Resuming the run').returns<RunEnding>(),
  'runs.study': call(runId).returns<Study>(),
  'runs.dataChanges': call(runId.extend({ otherId: z.int() })).returns<DataChange>(),
  'runs.list': call(z.object({})).returns<RunSummary[]>(),
  'runs.get': call(runId).returns<RunDetails | DescriptiveRun>(),
  'runs.staleness': call(runId).returns<Staleness>(),
  'runs.features': call(runId).returns<RunFeatures>(),
  /**
   * Creates and checks the output folder before a long run. Refuses a folder that cannot be
   * written, or where a source would be overwritten.
   */
  'runs.prepareExport': call(
    z.object({
      outPath: folderToWrite(...resultFileNames, runFiles.study, runFiles.features),
      sourcePaths: z.array(pathToRead).default([]),
    }),
  ).returns<void>(),
  'runs.export': call(runId.extend({ outPath: folderToWrite() }), 'Exporting the run').returns<
    string[]
  >(),
  'runs.delete': call(runId).returns<void>(),
}
