import type { TableJobs } from '../../contract/jobs/tables'
import { type Cell, writeTable } from '../../formats/table/write'
import type { Job } from '../job'

export const write: Job<TableJobs['tables.write']> = ({ path, header, rows }) => {
  function* joined(): Generator<Cell[]> {
    for (const { cells, features } of rows) yield [...cells, ...features]
  }
  return writeTable(path, { header, rows: joined() })
}
