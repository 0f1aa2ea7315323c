import * as z from 'zod'
import { pathToRead } from './api/paths'
import { type ImportResult, importSettings } from './import'
import type { Note } from './messages'
import {
  type ColumnType,
  personOptions,
  type SurvivalColumns,
  survivalColumns,
  type SurvivalSummary,
  tableOptions,
} from './tables'

export const mainEndpoint = 'overall'

const endpoint = survivalColumns.extend({
  name: z.string().trim().min(1).default(mainEndpoint).describe("The endpoint's name."),
})

export const tableImport = tableOptions.extend({
  path: pathToRead.describe('A CSV, TSV or XLSX file.'),
  ...importSettings.shape,
  id: z.string().optional().describe('The column of patient ids. By default it is recognised.'),
  exam: z
    .string()
    .optional()
    .describe('The column that names the exam, where a patient has several rows.'),
  examSeparator: z
    .string()
    .min(1)
    .optional()
    .describe(
      'Splits each id into a patient and an exam. For example, _ splits P1_21 into P1 and 21.',
    ),
  ...personOptions.shape,
  matchOn: z
    .string()
    .optional()
    .describe("The cohort's variable to match on, if the table uses other ids than the cohort."),
  unmatched: z
    .enum(['add', 'skip'])
    .optional()
    .describe(
      'What becomes of ids that the cohort lacks. By default a manifest or a first table adds them.',
    ),
  repeated: z
    .enum(['agree', 'first', 'last'])
    .default('agree')
    .describe(
      'If several rows have the same id, keep the values on which they agree, the first row or the last row.',
    ),
  kind: z
    .enum(['clinical', 'features'])
    .optional()
    .describe(
      'Whether columns of numbers are clinical variables or features. By default, they are features if there are at least 50 and they make up most of the table.',
    ),
  skip: z.array(z.string()).default([]).describe('Columns to leave out.'),
  keep: z
    .array(z.string())
    .default([])
    .describe('Columns to store in a pseudonymised cohort, though they could single out a person.'),
  categories: z
    .array(z.string())
    .default([])
    .describe('Columns to read as categories, though they hold numbers.'),
  numbers: z
    .array(z.string())
    .default([])
    .describe('Columns to read as numbers, taking any other cell as missing.'),
  endpoints: z
    .array(endpoint)
    .optional()
    .describe(
      'The survival endpoints. By default, the endpoints and their columns are recognised.',
    ),
  replaceEdits: z
    .boolean()
    .default(false)
    .describe('Let the table replace values that were edited by hand.'),
})

export type TableImport = z.output<typeof tableImport>

export type ColumnUse =
  | 'id'
  | 'exam'
  | 'reader'
  | 'scan'
  | 'mask'
  | 'brain'
  | 'survival'
  | 'variable'
  | 'feature'
  /** Columns with the uses below are not imported. */
  | 'identifying'
  | 'personal'
  | 'date'
  | 'skipped'

export interface ColumnPreview {
  readonly name: string
  readonly type: ColumnType
  readonly use: ColumnUse
  readonly missing: number
  /** The commonest values of a variable, with their counts. */
  readonly values: readonly (readonly [value: string, count: number])[]
}

export interface IdJoin {
  readonly matched: number
  /** In the table, but not in the cohort. */
  readonly unmatched: readonly string[]
  /** In the cohort, but not in the table. */
  readonly absent: readonly string[]
  /** On more than one row. */
  readonly repeated: readonly string[]
  /** Unmatched ids that differ from an absent one only in case, punctuation or leading zeros. */
  readonly nearMisses: readonly { readonly id: string; readonly known: string }[]
}

/** An endpoint that still has questions is not imported. */
export interface EndpointPreview extends SurvivalSummary {
  readonly name: string
  readonly columns: SurvivalColumns
}

export interface TablePreview {
  /** A manifest is a table that names images. */
  readonly kind: 'manifest' | 'clinical' | 'features'
  readonly rowCount: number
  readonly patientCount: number
  readonly columns: readonly ColumnPreview[]
  readonly join: IdJoin
  readonly unmatched: 'add' | 'skip'
  readonly endpoints: readonly EndpointPreview[]
  /** Notes for the user. */
  readonly notes: readonly Note[]
}

export interface TableImportResult extends ImportResult {
  readonly preview: TablePreview
}
