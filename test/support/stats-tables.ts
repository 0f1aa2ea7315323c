import { readFileSync } from 'node:fs'
import { parse } from 'csv-parse/sync'
import { referencePath } from './reference-data'

export const statsRows = (name) =>
  parse(readFileSync(referencePath('stats', name)), { columns: true, cast: true })

export const statsJson = (name) => JSON.parse(readFileSync(referencePath('stats', name), 'utf8'))
