import type { Db } from '../tables'
import { firstTables } from './001-first-tables'
import { labelsAndSegmenters } from './002-labels-and-segmenters'
import { pseudonymisedCohorts } from './003-pseudonymised-cohorts'
import { people } from './004-people'

/** SQL statements, and functions for steps that SQL cannot do. */
export type Migration = readonly (string | ((db: Db) => Promise<void>))[]

/** Migration n takes a workspace from version n − 1 to n. Never edit a released migration. */
export const migrations: readonly Migration[] = [
  firstTables,
  labelsAndSegmenters,
  pseudonymisedCohorts,
  people,
]
