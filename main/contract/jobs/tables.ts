import type { CohortLabel } from '../../engine/image/cohort-labels'
import type { Label } from '../../engine/image/volume'
import type { ImportPlan } from '../import'
import type { TableImport, TablePreview } from '../table-import'

export interface PlanRequest {
  readonly settings: TableImport
  /** The cohort's patients: the id that the table uses for each, and their code in the cohort. */
  readonly known: readonly (readonly [id: string, code: string])[]
  /** Earlier releases stored a name such as `ses-20200215` as written, and tables must still join on it. */
  readonly holdsDatedExams?: boolean
  /** Given for a pseudonymised cohort, with the variables that it holds already. */
  readonly pseudonymised?: { readonly variables: readonly string[] }
}

export interface TableJobs {
  'tables.sheets': (input: { path: string }) => string[]
  'tables.plan': (input: PlanRequest) => { preview: TablePreview; plan: ImportPlan }
  /** Each row's features follow its cells. */
  'tables.write': (input: {
    path: string
    header: readonly string[]
    rows: readonly { cells: readonly (string | number | null)[]; features: Float64Array }[]
  }) => void
  'tables.exportSegmentation': (input: {
    volumePath: string
    labels: readonly Label[]
    cohortLabels: readonly CohortLabel[]
    path: string
  }) => void
  /** What is wrong with the volume, or null if it is undamaged. */
  'tables.checkVolume': (input: {
    path: string
    kind: 'scan' | 'segmentation' | 'derived'
  }) => string | null
}
