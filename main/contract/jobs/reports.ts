import type { Details } from '../../engine/study/measurement'
import type { FlowStage, PlateKind, ReportFacts, RunFacts, SignalCurves, TileRow } from '../report'
import type { Recipe } from '../study'
import type { Copies, ExamFiles } from '../run'

/** One sample that a picture shows. */
export interface ExamplePatient {
  /** The patient's code, and their exam's name if that is needed to find it. */
  readonly patient: string
  /** An index into the plan's exams. */
  readonly exam: number
  readonly label: number | null
  /** The sequence to show, if the picture is not of a feature. */
  readonly sequence?: string
  readonly caption: string
}

/** One row of pictures. */
export interface PictureRequest {
  readonly kind: PlateKind | 'curves'
  readonly heading: string
  readonly feature?: string
  readonly examples: readonly ExamplePatient[]
}

/** Where the data came from: a run, whose plan and account are beside its results, or a table. */
export type ReportSource =
  | { readonly id: number; readonly configurations: number; readonly copies: Copies }
  | {
      readonly tableName: string
      readonly target: string | null
      /** The patient flow up to the planning stage. */
      readonly flow: readonly FlowStage[]
      readonly notes: readonly string[]
    }

/** The facts without the run's account, which can be large and is read from a separate file. */
export type DraftFacts = Omit<ReportFacts, 'run'> & {
  readonly run: Omit<RunFacts, 'account'> | null
}

/** The facts computed from the data, and the pictures that are still to be drawn. */
export interface GatheredFacts {
  readonly facts: Omit<DraftFacts, 'createdAt' | 'versions' | 'hashes' | 'modelNotice'>
  readonly requests: readonly PictureRequest[]
}

export type Footprints = Details['footprints']

interface ReportedRun {
  readonly folderPath: string
  /** Why the run is now out of date. Only the workspace knows this. */
  readonly outOfDate?: readonly string[]
}

export interface ReportJobs {
  'reports.gather': (input: {
    folderPath: string
    datasetPath: string
    source: ReportSource
  }) => GatheredFacts
  /** Frequency maps of a run's tumours. `footprints` is in the order of the plan's exams. */
  'reports.frequency': (input: {
    folderPath: string
    footprints: readonly Footprints[]
    resourcesPath: string
  }) => TileRow[]
  /** `files` is in the order of the request's examples. */
  'reports.draw': (input: {
    recipe: Recipe
    request: PictureRequest
    files: readonly ExamFiles[]
  }) => {
    rows: TileRow[]
    curves: SignalCurves[]
  }
  'reports.storeFacts': (input: { folderPath: string; facts: DraftFacts }) => void
  /** Each of these reads results.json and report.json in `folderPath`. */
  'reports.facts': (input: { folderPath: string }) => ReportFacts
  'reports.write': (input: ReportedRun & { reportPath: string }) => void
  /**
   * Marks an exported folder as out of date, if it is. Returns the path of any file that it adds.
   */
  'reports.markOutOfDate': (input: Required<ReportedRun>) => string[]
  /**
   * Writes part number `share` of `of` parts of the files, so that several workers can export at
   * once.
   */
  'reports.export': (
    input: ReportedRun & {
      outPath: string
      share: number
      of: number
    },
  ) => string[]
  'reports.exportOne': (input: {
    folderPath: string
    exhibit: string
    outPath: string
    outOfDate?: readonly string[]
  }) => void
  'reports.saveFigure': (input: { svg: string; outPath: string }) => void
}
