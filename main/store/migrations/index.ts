import type { Db } from '../tables'
import { firstTables } from './001-first-tables'
import { labelsAndSegmenters } from './002-labels-and-segmenters'
import { pseudonymisedCohorts } from './003-pseudonymised-cohorts'
import { people } from './004-people'

/** Statements of SQL, and steps that SQL cannot take. */
export type Migration = readonly (string | ((db: Db) => Promise<void>))[]

/** Migration n takes a workspace from version n − 1 to n. One that was released is never edited. */
export const migrations: readonly Migration[] = [
  firstTables,
  labelsAndSegmenters,
  pseudonymisedCohorts,
  people,
]
