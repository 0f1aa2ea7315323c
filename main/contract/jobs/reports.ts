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
  /** For a picture of no feature. */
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
      /** Up to the plan. */
      readonly flow: readonly FlowStage[]
      readonly notes: readonly string[]
    }

/** The facts without a run's account, which grows with its exams and is read from its own file. */
export type DraftFacts = Omit<ReportFacts, 'run'> & {
  readonly run: Omit<RunFacts, 'account'> | null
}

/** The facts that the data give, and the pictures that they still lack. */
export interface GatheredFacts {
  readonly facts: Omit<DraftFacts, 'createdAt' | 'versions' | 'hashes' | 'modelNotice'>
  readonly requests: readonly PictureRequest[]
}

export type Footprints = Details['footprints']

interface ReportedRun {
  readonly folderPath: string
  /** What only the workspace knows: why the run is out of date now. */
  readonly outOfDate?: readonly string[]
}

export interface ReportJobs {
  'reports.gather': (input: {
    folderPath: string
    datasetPath: string
    source: ReportSource
  }) => GatheredFacts
  /** The maps of where a run's tumours lie. `footprints` is by planned exam. */
  'reports.frequency': (input: {
    folderPath: string
    footprints: readonly Footprints[]
    resourcesPath: string
  }) => TileRow[]
  /** `files` is by example. */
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
  /** Makes an exported folder say why its results are out of date, if they are. Gives any file that it adds. */
  'reports.markOutOfDate': (input: Required<ReportedRun>) => string[]
  /** Writes every `of`th file from the `share`th, so that workers can divide them. */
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
