import { join } from 'node:path'
import type { Db } from './tables'

export const databaseName = 'workspace.sqlite'

/** The folders that, with the database, make up a workspace. */
export const fileFolders = ['volumes', 'derived', 'runs', 'models', 'segmenters']

/** A volume's path, for code that does not open the workspace's database. */
export function volumePathIn(workspacePath: string, key: string): string {
  return join(workspacePath, 'volumes', `${key}.nrrd`)
}

/** An open workspace. No stored path is absolute, so its folder can be moved or copied. */
export interface Workspace {
  readonly path: string
  readonly readOnly: boolean
  readonly db: Db
  /**
   * Runs `work` in a transaction. Inside, use only the `db` argument: `workspace.db` waits until
   * the transaction ends.
   */
  readonly transaction: <Value>(work: (db: Db) => Promise<Value>) => Promise<Value>
  /** Runs a statement that the query builder cannot express, such as a pragma. */
  readonly execute: <Row>(statement: string, parameters?: unknown[]) => Promise<Row[]>
  readonly volumesPath: string
  /** A stored or derived scan, series or segmentation. */
  readonly volumePath: (key: string) => string
  /** Any other file of the `derived` entry with this key. The extension has its dot: `.json`. */
  readonly derivedPath: (key: string, extension: string) => string
  /** The folder of a run's files. */
  readonly runPath: (runId: number) => string
  readonly modelPath: (modelId: number) => string
  readonly segmenterPath: (fingerprint: string) => string
  readonly close: () => Promise<void>
}
