import { join } from 'node:path'
import { InputError } from '../../contract/errors'
import type { JobInput } from '../../contract/jobs'
import type { ReportJobs } from '../../contract/jobs/reports'
import { reportFiles } from '../../contract/report'
import { writeTable } from '../../formats/table'
import { exhibitsOf, type ReportDocument } from '../../report/document'
import type { Exhibit } from '../../report/figures/figure'
import { spreadsheetOf } from '../../report/figures/tables/table'
import { svgOf } from '../../report/markup'
import { studyReport } from '../../report/study'
import type { Job } from '../job'
import { saveFigure } from './figure-files'
import { readFacts, readResults } from './stored'
import { writeDocument } from './write-document'

async function reportIn(folderPath: string): Promise<ReportDocument> {
  return studyReport(await readResults(folderPath), await readFacts({ folderPath }))
}

export async function writeReport({
  folderPath,
  reportPath,
}: JobInput<'reports.write'>): Promise<void> {
  await writeDocument(reportPath, await reportIn(folderPath))
}

export const exportAll: Job<ReportJobs['reports.export']> = async (
  { folderPath, outPath, share, of },
  progress,
) => {
  const report = await reportIn(folderPath)
  const { figures, tables } = exhibitsOf(report)
  const stem = (kind: string, n: number, { id }: Exhibit): string =>
    join(outPath, `${kind}s`, `${kind}-${String(n + 1).padStart(2, '0')}-${id}`)
  const captions = Object.entries({ Figure: figures, Table: tables }).flatMap(([kind, exhibits]) =>
    exhibits.map(({ title, caption }, n) => [`${kind} ${n + 1}`, title, caption]),
  )
  const written: string[] = []
  const path = (name: string): string => {
    written.push(name)
    return name
  }
  const tasks = [
    () => writeDocument(path(join(outPath, reportFiles.report)), report),
    () =>
      writeTable(path(join(outPath, 'captions.csv')), {
        header: ['Number', 'Title', 'Caption'],
        rows: captions,
      }),
    ...figures.map((figure, n) => async () => {
      const svg = svgOf(figure)
      for (const format of ['svg', 'png'])
        await saveFigure({ svg, outPath: path(`${stem('figure', n, figure)}.${format}`) })
    }),
    ...tables.map((table, n) => async () => {
      for (const format of ['csv', 'xlsx'])
        await writeTable(path(`${stem('table', n, table)}.${format}`), spreadsheetOf(table))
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
}: JobInput<'reports.exportOne'>): Promise<void> {
  const { figures, tables } = exhibitsOf(await reportIn(folderPath))
  const figure = figures.find(({ id }) => id === exhibit)
  const table = tables.find(({ id }) => id === exhibit)
  if (table && /\.(csv|xlsx)$/i.test(outPath)) return writeTable(outPath, spreadsheetOf(table))
  if (figure) return saveFigure({ svg: svgOf(figure), outPath })
  throw new InputError(
    table
      ? `${outPath}: a table is saved as .csv or .xlsx. End its name with one of them.`
      : `The report has no figure or table "${exhibit}".`,
  )
}
