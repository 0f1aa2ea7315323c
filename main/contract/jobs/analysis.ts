import type { Finished, Unit } from '../../engine/validation/units'
import type { Analysed, AnalysisSettings, Results } from '../results'
import type { TrainingTable } from '../training-table'

export type { Finished, Unit }

interface AnalysisRequest {
  readonly datasetPath: string
  readonly settings: AnalysisSettings
  readonly seed: number
}

/** `key` names the dataset's contents, the settings and the seed. */
export type KeyedRequest = AnalysisRequest & { readonly key: string }

export interface AnalysisJobs {
  /** A job, so that starting Gyrus need not load the learners for their schemas. */
  'analysis.defaults': (input: null) => AnalysisSettings
  /** Gives what the user should be told of how the table was read. */
  'analysis.readTable': (input: {
    table: TrainingTable
    subgroups: readonly string[]
    datasetPath: string
  }) => string[]
  'analysis.plan': (input: KeyedRequest) => Unit[]
  'analysis.unit': (input: KeyedRequest & { unit: Unit }) => Finished
  'analysis.summarise': (input: KeyedRequest & { finished: readonly Finished[] }) => Analysed
  'analysis.write': (input: {
    results: Results
    idName: string
    resultsPath: string
    predictionsPath: string
  }) => void
}
