import type { Finished, Unit } from '../../engine/validation/units'
import type { Note } from '../messages'
import type { FlowStage } from '../report'
import type { AnalysisSettings, Conclusion } from '../results'
import type { Span } from '../spool'
import type { TrainingTable } from '../training-table'
import type { ModelOrigin, PackagedModel } from './models'

export type { Finished, Unit }

export interface AnalysisRequest {
  readonly datasetPath: string
  readonly settings: AnalysisSettings
  readonly seed: number
}

/** `key` is a hash of the dataset's contents, the settings and the seed. */
export type KeyedRequest = AnalysisRequest & { readonly key: string }

/** Where an analysis is written, and what its files say of its source. */
export interface Destination extends ModelOrigin {
  readonly folderPath: string
  /** The heading of the predictions' first column. */
  readonly idName: string
  /** The classes that tumour regions stand in for, if they do. */
  readonly standsInFor?: string
}

export interface AnalysisJobs {
  /** A job, so that starting Gyrus need not load the learners for their schemas. */
  'analysis.defaults': (input: null) => AnalysisSettings
  /** Also returns notes on how the table was read. */
  'analysis.readTable': (input: AnalysisRequest & { table: TrainingTable }) => {
    idName: string
    notes: Note[]
    flow: FlowStage[]
  }
  'analysis.plan': (input: KeyedRequest) => Unit[]
  'analysis.unit': (input: KeyedRequest & { unit: Unit }) => Finished
  /** Scores the finished units, and writes the results, the predictions and the model file. */
  'analysis.conclude': (
    input: KeyedRequest & Destination & { finished: readonly Span[]; spoolPath: string },
  ) => Conclusion & { packaged: PackagedModel }
}
