export { categoriesOf } from './columns'
export { guessedIds, requireIds } from './ids'
export { readTable } from './read'
export { readSurvival } from './survival'
export {
  findColumn,
  isBookkeeping,
  requireColumn,
  someOf,
  type Table,
  type TableColumn,
} from './table'
export { type Cell, csvLine, csvText, type Rows, writeTable } from './write'
export { resolveCell } from './paths'
