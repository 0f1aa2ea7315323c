import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { InputError } from '../../contract/errors'
import type { JobInput } from '../../contract/jobs'
import type { ReportJobs } from '../../contract/jobs/reports'
import { outOfDateFileName } from '../../rules/out-of-date'
import { captionsFileName, reportFiles } from '../../contract/report'
import { findColumn, readTable, writeTable } from '../../formats/table'
import { writeAtomically } from '../../formats/write-atomically'
import { exhibitsOf, type ReportDocument } from '../../report/document'
import { type Exhibit, type FigureMarks, outOfDateMark } from '../../report/figures/figure'
import { spreadsheetOf, type Table } from '../../report/figures/tables/table'
import { svgOf } from '../../report/markup'
import { studyReport } from '../../report/study'
import { descriptiveReport } from '../../report/study/description'
import type { Job } from '../job'
import { saveFigure } from './figure-files'
import { readFacts, readResults } from './stored'
import { writeDocument } from './write-document'

async function reportIn(
  folderPath: string,
  outOfDate?: readonly string[],
): Promise<ReportDocument> {
  const facts = { ...(await readFacts({ folderPath })), ...(outOfDate && { outOfDate }) }
  return facts.description
    ? descriptiveReport(facts, facts.description)
    : studyReport(await readResults(folderPath), facts)
}

export async function writeReport({
  folderPath,
  reportPath,
  outOfDate,
}: JobInput<'reports.write'>): Promise<void> {
  await writeDocument(reportPath, await reportIn(folderPath, outOfDate))
}

/**
 * Writes the out-of-date notices to a file. If there are none, removes the file from an earlier
 * export.
 */
async function writeNotices(outPath: string, notices: readonly string[] = []): Promise<string[]> {
  const path = join(outPath, outOfDateFileName)
  await (notices.length > 0
    ? writeAtomically(path, `${notices.join('\n')}\n`)
    : rm(path, { force: true }))
  return notices.length > 0 ? [path] : []
}

export async function markOutOfDate({
  folderPath,
  outOfDate,
}: JobInput<'reports.markOutOfDate'>): Promise<string[]> {
  if (outOfDate.length > 0) {
    const facts = { ...(await readFacts({ folderPath })), outOfDate }
    await writeAtomically(join(folderPath, reportFiles.facts), JSON.stringify(facts))
    await writeReport({ folderPath, reportPath: join(folderPath, reportFiles.report) })
  }
  return writeNotices(folderPath, outOfDate)
}

const exportFormats = { figure: ['svg', 'png'], table: ['csv', 'xlsx'] }

const marksOf = ({ synthetic, outOfDate = [] }: ReportDocument): FigureMarks => ({
  synthetic,
  outOfDate: outOfDate.length > 0,
})

/**
 * Adds a column that marks a table as out of date, since a table saved alone has no caption or
 * notice.
 */
function markedTable(table: Table, { outOfDate }: FigureMarks): Table {
  if (!outOfDate) return table
  return {
    ...table,
    columns: [...table.columns, ['Note', 'text']],
    rows: table.rows.map((row) => [...row, outOfDateMark]),
  }
}

function stemOf(kind: string, n: number, { id }: Exhibit): string {
  return `${kind}s/${kind}-${String(n + 1).padStart(2, '0')}-${id}`
}

/**
 * Removes the figures and tables of an earlier export that this export lacks. Other files are left
 * alone.
 */
async function removeOutdated(outPath: string, stems: readonly string[]): Promise<void> {
  const earlier = await readTable(join(outPath, captionsFileName)).catch(() => undefined)
  const listed = (earlier && findColumn(earlier, 'File'))?.texts ?? []
  for (const [kind, formats] of Object.entries(exportFormats)) {
    const ours = new RegExp(`^${kind}s/${kind}-\\d+-[\\w-]+$`)
    for (const stem of listed.filter((own) => ours.test(own) && !stems.includes(own)))
      for (const format of formats) await rm(join(outPath, `${stem}.${format}`), { force: true })
  }
}

export const exportAll: Job<ReportJobs['reports.export']> = async (
  { folderPath, outPath, outOfDate, share, of },
  progress,
) => {
  const report = await reportIn(folderPath, outOfDate)
  const { figures, tables } = exhibitsOf(report)
  const captions = Object.entries({ Figure: figures, Table: tables }).flatMap(([kind, exhibits]) =>
    exhibits.map((exhibit, n) => [
      `${kind} ${n + 1}`,
      exhibit.title,
      [
        report.outOfDate?.length && 'Out of date.',
        exhibit.caption,
        'footnote' in exhibit && exhibit.footnote,
      ]
        .filter(Boolean)
        .join(' '),
      stemOf(kind.toLowerCase(), n, exhibit),
    ]),
  )
  const written: string[] = []
  const path = (name: string): string => {
    written.push(join(outPath, name))
    return join(outPath, name)
  }
  const tasks = [
    () => writeDocument(path(reportFiles.report), report),
    async () => {
      await removeOutdated(
        outPath,
        captions.map(([, , , stem]) => stem),
      )
      const header = ['Number', 'Title', 'Caption', 'File']
      await writeTable(path(captionsFileName), { header, rows: captions })
      written.push(...(await writeNotices(outPath, report.outOfDate)))
    },
    ...figures.map((figure, n) => async () => {
      const svg = svgOf(figure, marksOf(report))
      for (const format of exportFormats.figure)
        await saveFigure({ svg, outPath: path(`${stemOf('figure', n, figure)}.${format}`) })
    }),
    ...tables.map((table, n) => async () => {
      for (const format of exportFormats.table)
        await writeTable(path(`${stemOf('table', n, table)}.${format}`), spreadsheetOf(table))
    }),
  ].filter((_, n) => n % of === share)
  for (const [done, task] of tasks.entries()) {
    progress(done, tasks.length)
    await task()
  }
  return written
}

export async function exportOne({
  folderPath,
  exhibit,
  outPath,
  outOfDate,
}: JobInput<'reports.exportOne'>): Promise<void> {
  const report = await reportIn(folderPath, outOfDate)
  const { figures, tables } = exhibitsOf(report)
  const figure = figures.find(({ id }) => id === exhibit)
  const table = tables.find(({ id }) => id === exhibit)
  if (table && /\.(csv|xlsx)$/i.test(outPath))
    return writeTable(outPath, spreadsheetOf(markedTable(table, marksOf(report))))
  if (figure) return saveFigure({ svg: svgOf(figure, marksOf(report)), outPath })
  throw new InputError(
    table
      ? `${outPath}: a table is saved as .csv or .xlsx. End its name with one of them.`
      : `The report has no figure or table "${exhibit}".`,
  )
}
