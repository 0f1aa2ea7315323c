import { createRequire } from 'node:module'
import { pathToFileURL } from 'node:url'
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
import type * as Sqlite from 'sqlite3'
import pLimit from 'p-limit'
import { explainFault } from './faults'
import type { Db, Tables } from './tables'

// Loaded with `require`: a failed `import` would end the process even if the error is caught.
const sqlite3 = createRequire(import.meta.url)('sqlite3') as typeof Sqlite

function connectionTo(database: Sqlite.Database, path: string): DatabaseConnection {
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

/** A driver with one connection, used by one query or transaction at a time. */
function driverOf(database: Sqlite.Database, path: string): Driver {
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
        // On a full disk SQLite has already rolled back. Ignore this error, so that the full disk
        // is reported.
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

/** A URI that opens the database without locks. A network share's host name goes in the path. */
function unlockedUri(path: string): string {
  const { host, pathname } = pathToFileURL(path)
  return `file://${host && `//${host}`}${pathname}?vfs=${process.platform === 'win32' ? 'win32' : 'unix'}-none`
}

export async function connect(
  path: string,
  access: 'write' | 'read' | 'read-unlocked',
): Promise<Db> {
  const { OPEN_CREATE, OPEN_READONLY, OPEN_READWRITE, OPEN_URI } = sqlite3
  const mode = access === 'write' ? OPEN_READWRITE | OPEN_CREATE : OPEN_READONLY | OPEN_URI
  const name = access === 'read-unlocked' ? unlockedUri(path) : path
  const database = await new Promise<Sqlite.Database>((resolve, reject) => {
    const opened: Sqlite.Database = new sqlite3.Database(name, mode, (error) => {
      if (error) reject(explainFault(error, path))
      else resolve(opened)
    })
  })
  const db = new Kysely<Tables>({
    dialect: {
      createAdapter: () => new SqliteAdapter(),
      createDriver: () => driverOf(database, path),
      createIntrospector: (db) => new SqliteIntrospector(db),
      createQueryCompiler: () => new SqliteQueryCompiler(),
    },
  })
  // Exclusive mode uses an operating system lock, which is released even after a crash. The
  // write-ahead log then needs no shared memory, which network drives lack.
  await db.executeQuery(CompiledQuery.raw('pragma locking_mode = exclusive'))
  return db
}
