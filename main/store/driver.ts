import {
  CompiledQuery,
  type DatabaseConnection,
  type Driver,
  Kysely,
  type QueryResult,
  SqliteAdapter,
  SqliteIntrospector,
  SqliteQueryCompiler,
} from 'kysely'
import sqlite3 from 'sqlite3'
import pLimit from 'p-limit'
import { explainFault } from './faults'
import type { Db, Tables } from './tables'

function connectionTo(database: sqlite3.Database, path: string): DatabaseConnection {
  return {
    executeQuery: <Row>({ sql, parameters, query }: CompiledQuery) =>
      new Promise<QueryResult<Row>>((resolve, reject) => {
        const returnsRows =
          query.kind === 'SelectQueryNode' || query.kind === 'RawNode' || 'returning' in query
        if (returnsRows) {
          database.all<Row>(sql, parameters, (error, rows) => {
            if (error) reject(explainFault(error, path))
            else resolve({ rows })
          })
          return
        }
        database.run(sql, parameters, function (error) {
          if (error) reject(explainFault(error, path))
          else {
            const { changes, lastID } = this
            resolve({ rows: [], numAffectedRows: BigInt(changes), insertId: BigInt(lastID) })
          }
        })
      }),
    streamQuery: () => {
      throw new Error('The SQLite driver does not stream')
    },
  }
}

/** One connection, lent to one query or transaction at a time. */
function driverOf(database: sqlite3.Database, path: string): Driver {
  const connection = connectionTo(database, path)
  const inTurn = pLimit(1)
  let release = (): void => undefined
  const execute = async (sql: string): Promise<void> => {
    await connection.executeQuery(CompiledQuery.raw(sql))
  }
  return {
    init: () => Promise.resolve(),
    acquireConnection: () =>
      new Promise((lend) => {
        void inTurn(
          () =>
            new Promise<void>((done) => {
              release = done
              lend(connection)
            }),
        )
      }),
    releaseConnection: () => Promise.resolve(release()),
    beginTransaction: () => execute('begin'),
    commitTransaction: () => execute('commit'),
    rollbackTransaction: () =>
      execute('rollback').catch((error: Error) => {
        // A full disk makes SQLite roll back by itself, and that is the fault to report.
        if (!error.message.includes('no transaction is active')) throw error
      }),
    destroy: () =>
      inTurn(
        () =>
          new Promise<void>((resolve, reject) => {
            database.close((error) => (error ? reject(error) : resolve()))
          }),
      ),
  }
}

export async function connect(path: string, readOnly: boolean): Promise<Db> {
  const mode = readOnly ? sqlite3.OPEN_READONLY : sqlite3.OPEN_READWRITE | sqlite3.OPEN_CREATE
  const database = await new Promise<sqlite3.Database>((resolve, reject) => {
    const opened: sqlite3.Database = new sqlite3.Database(path, mode, (error) => {
      if (error) reject(explainFault(error, path))
      else resolve(opened)
    })
  })
  return new Kysely<Tables>({
    dialect: {
      createAdapter: () => new SqliteAdapter(),
      createDriver: () => driverOf(database, path),
      createIntrospector: (db) => new SqliteIntrospector(db),
      createQueryCompiler: () => new SqliteQueryCompiler(),
    },
  })
}
