import { firstTables } from './001-first-tables'
import { labelsAndSegmenters } from './002-labels-and-segmenters'
import { pseudonymisedCohorts } from './003-pseudonymised-cohorts'

export type Migration = readonly string[]

/** Migration n takes a workspace from version n − 1 to n. One that was released is never edited. */
export const migrations: readonly Migration[] = [
  firstTables,
  labelsAndSegmenters,
  pseudonymisedCohorts,
]
