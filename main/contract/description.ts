import type { Response } from '../engine/tumour/response'
import type { Value } from './cohort'
import type { Reliability } from './results'

/** How one region of one patient changed, visit by visit from the baseline. */
export interface PatientResponse {
  readonly patient: string
  /** `sample` names the visit as the run's other files do. */
  readonly visits: readonly (Response & { readonly exam: string; readonly sample: string })[]
}

/** What a run with no outcome found. */
export interface Description {
  /** One or two sentences, shown in place of a verdict. */
  readonly summary: string
  /** For each feature: how many samples have it, and its quartiles or its categories' counts. */
  readonly features: readonly (readonly [name: string, samples: number, values: string])[]
  readonly featureCount: number
  /** The first columns of measurements.csv, by sample. Null where the run wrote no such file. */
  readonly measurements: {
    readonly header: readonly string[]
    readonly rows: readonly (readonly (Value | null)[])[]
  } | null
  /** Empty without replicates. Older runs have none. */
  readonly reliability?: readonly Reliability[]
  /** Treatment responses of the patients who have several visits. */
  readonly responses: readonly {
    readonly region: string
    readonly patients: readonly PatientResponse[]
  }[]
}
