import { dirname } from 'node:path'
import type { FeatureJobs } from '../../contract/jobs/features'
import { type Cell, csvText, writeTable } from '../../formats/table/write'
import { writeAtomically } from '../../formats/write-atomically'
import type { Job } from '../job'
import { refuseToOverwrite } from '../../formats/refuse-to-overwrite'
import { requireWritable } from './require-writable'

export const checkOutput: Job<FeatureJobs['features.checkOutput']> = ({
  path,
  inputPaths = [],
}) => {
  requireWritable(dirname(path))
  refuseToOverwrite([path], inputPaths)
}

export const write: Job<FeatureJobs['features.write']> = async ({
  header,
  names,
  rows,
  format,
  flat,
  path,
}) => {
  const columns = [...header, ...names]
  function* lines(): Generator<Cell[]> {
    for (const { cells, values } of rows) yield [...cells, ...(values ?? names.map(() => null))]
  }
  if (format === 'csv') {
    if (!path) return csvText({ header: columns, rows: lines() })
    await writeTable(path, { header: columns, rows: lines() })
    return ''
  }
  const objects = Array.from(lines(), (line) =>
    Object.fromEntries(columns.map((name, n) => [name, line[n]] as const)),
  )
  // JSON writes NaN as null.
  const text = `${JSON.stringify(flat ? objects[0] : objects, null, 2)}\n`
  if (!path) return text
  await writeAtomically(path, text)
  return ''
}
