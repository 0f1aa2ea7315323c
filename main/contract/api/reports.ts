import * as z from 'zod'
import type { ReportFacts } from '../report'
import { call } from './call'
import { fileToWrite, folderToWrite, pathToRead } from './paths'

const source = z.strictObject({
  id: z.int().optional().describe('A run of the open workspace.'),
  path: pathToRead.optional().describe('Or a folder of results, as run and train write it.'),
})
export type ResultsSource = z.output<typeof source>

export const reportCalls = {
  'reports.facts': call(source).returns<ReportFacts>(),
  /** The report to print or open. */
  'reports.locate': call(source).returns<{ reportPath: string }>(),
  'reports.export': call(
    source.extend({
      outPath: folderToWrite().describe('The folder for the report, its figures and its tables.'),
    }),
    'Exporting figures and tables',
  ).returns<string[]>(),
  'reports.exportOne': call(
    source.extend({
      exhibit: z.string().describe('The id of a figure or a table.'),
      outPath: fileToWrite.describe(
        'Ends in .svg or .png for a figure, .csv or .xlsx for a table.',
      ),
    }),
  ).returns<void>(),
  'reports.saveFigure': call(
    z.strictObject({
      svg: z.string().max(50_000_000).describe('A figure rendered with the print theme, as XML.'),
      outPath: fileToWrite.describe('Ends in .svg or .png.'),
    }),
  ).returns<void>(),
}
