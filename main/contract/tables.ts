import * as z from 'zod'
import type { Message, Note } from './messages'

const column = z.string().min(1)

export const tableOptions = z.strictObject({
  sheet: z
    .string()
    .optional()
    .describe('The sheet of a workbook to read. By default, the first that holds anything.'),
  decimal: z
    .enum(['point', 'comma'])
    .optional()
    .describe('The decimal mark. It is needed only if the numbers are ambiguous, like 1,234.'),
})

export type TableOptions = z.output<typeof tableOptions>

/** Says which rows are the same person, if the ids and columns are unclear or misleading. */
export const personOptions = z.strictObject({
  patient: column
    .optional()
    .describe(
      'The column that names the patient, if one patient has several ids. Name the id column to treat every id as a different patient.',
    ),
  patientSeparator: z
    .string()
    .min(1)
    .optional()
    .describe(
      'The patient is the part of the id before this separator. For example, _ makes P7_2 a row of the patient P7.',
    ),
})

export type PersonOptions = z.output<typeof personOptions>

const values = z.array(z.string().min(1)).max(200).default([])

/** What the values of a column of classes mean. */
export const classOptions = z.strictObject({
  positive: values.describe('The values that form the positive class; * stands for any text.'),
  negative: values.describe(
    'The values that form the negative class. Once both are given, any other value is left out.',
  ),
  leaveOut: values.describe('The values that are in no class, such as NOS or pending.'),
})

export const timeUnit = z.enum(['days', 'weeks', 'months', 'years'])
export type TimeUnit = z.output<typeof timeUnit>

export const dateOrder = z.enum(['dmy', 'mdy', 'ymd'])

/** How a table records one endpoint. */
export const survivalColumns = z.strictObject({
  time: column.optional().describe('The column of time to the event or to censoring.'),
  censoredTime: column
    .optional()
    .describe('A second column of times, or of end dates, for rows where the first is empty.'),
  unit: timeUnit.optional().describe("The unit of time. By default, the one in the column's name."),
  start: column.optional().describe('The column of start dates, in place of a time.'),
  end: column.optional().describe('The column of dates of the event or of last follow-up.'),
  dateOrder: dateOrder
    .optional()
    .describe('The order of day, month and year. It is needed only if the dates are ambiguous.'),
  event: column.optional().describe('The column that says whether the event happened.'),
  eventValues: z.array(z.string()).optional().describe('The values that mean the event happened.'),
  censoredValues: z.array(z.string()).optional().describe('The values that mean censored.'),
  ignoredValues: z
    .array(z.string())
    .optional()
    .describe('The values whose rows get no survival record.'),
  allEvents: z
    .boolean()
    .optional()
    .describe('There is no event column, and every time ends in the event.'),
})

export type SurvivalColumns = z.output<typeof survivalColumns>

/** Something that cannot be decided from the table. Its remedies are the possible answers. */
export type Question = Message

export interface EventCode {
  readonly value: string
  readonly meaning: 'event' | 'censored' | 'ignored' | 'unknown'
  readonly count: number
}

/** How an endpoint was read, to be shown before it is used. */
export interface SurvivalSummary {
  readonly unit: TimeUnit | null
  readonly coding: readonly EventCode[]
  readonly events: number
  readonly censored: number
  /** Rows with no time or no status. */
  readonly dropped: number
  /** If there are any, the counts are provisional. */
  readonly questions: readonly Question[]
  /** This summary, as sentences. */
  readonly notes: readonly Note[]
}

export type ColumnType = 'number' | 'date' | 'category' | 'text' | 'empty'
