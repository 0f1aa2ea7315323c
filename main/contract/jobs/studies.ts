import type { MeasuredExam } from '../../engine/study/measure-exam'
import type { ExamValues } from '../../engine/study/tabulate'
import type { Versions } from '../../engine/table'
import type { RunFeatures, Template } from '../api/studies'
import type { Cohort } from '../cohort'
import type { Note } from '../messages'
import type { Copies, ExamFiles, RunPlan, Selection } from '../run'
import type { Span } from '../spool'
import type { Recipe, Study } from '../study'
import type { GatheredFacts } from './reports'

export type { ExamValues, MeasuredExam, Versions }

export interface ImportedFeatures {
  readonly name: string
  readonly featureNames: readonly string[]
  /** The features that the user chose by name, with the names of any categories. */
  readonly vouched?: readonly { readonly name: string; readonly levels: readonly string[] | null }[]
  readonly rows: readonly {
    readonly patientId: number
    readonly examId: number | null
    readonly values: Float64Array
  }[]
}

export interface PlannedRun {
  readonly plan: RunPlan
  readonly problems: readonly Note[]
}

/** An exam whose float64 values are in a spool. */
export interface SpooledValues extends Pick<ExamValues, 'samples'> {
  readonly span: Span
}

/** For each planned exam, for each margin; null where the exam failed. */
export type PlanValues<Values = ExamValues> = readonly (readonly Values[] | null)[]

export interface StudyJobs {
  'studies.read': (input: { path: string }) => Study
  'studies.write': (input: { path: string; study: unknown }) => void
  'studies.templates': (input: { folderPath: string }) => Template[]
  /** Returns a `PlannedRun` as JSON text, which takes far less memory than sending the object. */
  'studies.plan': (input: {
    study: unknown
    cohort: Cohort
    selection?: Selection | null
    tables: readonly ImportedFeatures[]
  }) => string
  /** The names of what is measured on an exam, and the versions of the code that measures it. */
  'studies.describe': (input: { recipe: Recipe }) => { names: string[]; versions: Versions }
  /** Samples the exam's voxel values, for each set of habitats that is still to be learned. */
  'studies.sampleHabitats': (input: ExamFiles & { recipe: Recipe }) => number[][][]
  /** Learns clusters from the samples, and returns the recipe with those clusters. */
  'studies.learnHabitats': (input: { recipe: Recipe; samples: readonly number[][][][] }) => Recipe
  'studies.measure': (
    input: ExamFiles & { recipe: Recipe; marginMm: number; resourcesPath: string },
  ) => MeasuredExam
  /**
   * Reads the plan in a run's folder, and writes the features there. Returns the arms, adjusted to
   * those columns.
   */
  'studies.tabulate': (input: {
    folderPath: string
    values: PlanValues<SpooledValues>
    valuesPath: string
    datasetPath: string
  }) => Pick<Study['analysis'], 'arms'> & { copies: Copies }
  /** For a run with no outcome: writes its tables, and gathers the facts of its report. */
  'studies.describeRun': (input: {
    folderPath: string
    id: number
    values: PlanValues<SpooledValues>
    valuesPath: string
  }) => GatheredFacts
  'studies.readFeatures': (input: { path: string }) => RunFeatures
}
