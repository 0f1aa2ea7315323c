import { existsSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { reportCalls, ResultsSource } from '../../contract/api/reports'
import { InputError } from '../../contract/errors'
import { outOfDateReportName, reportFiles } from '../../contract/report'
import { runFiles } from '../../contract/run'
import type { Context, Handlers } from '../context'
import { outOfDateNotices } from '../studies/out-of-date'
import { finishedRun } from '../studies/run-folder'

async function folderOf(context: Context, { id, path }: ResultsSource): Promise<string> {
  if (path !== undefined) return path
  if (id === undefined) throw new InputError('Name a run or a folder of results.')
  await finishedRun(context.workspace(), id)
  return context.workspace().runPath(id)
}

/**
 * Only a run can be compared with its cohort. A results folder keeps the notices that it was
 * exported with.
 */
async function noticesOf(
  context: Context,
  { id, path }: ResultsSource,
): Promise<string[] | undefined> {
  return path === undefined && id !== undefined ? outOfDateNotices(context, id) : undefined
}

/**
 * Refuses to write a report beside another run's results, where it would be mistaken for their
 * report.
 */
async function refuseOtherResults(folderPath: string, outPath: string): Promise<void> {
  for (const name of [runFiles.results, reportFiles.facts]) {
    const theirs = await readFile(join(outPath, name)).catch(() => null)
    const own = theirs && (await readFile(join(folderPath, name)).catch(() => null))
    if (!own || own.equals(theirs)) continue
    throw new InputError(
      `${outPath} holds other results, whose report this one would replace. Choose another folder.`,
    )
  }
}

export const reportHandlers: Handlers<typeof reportCalls> = {
  'reports.facts': async (context, source) =>
    context.run('reports.facts', { folderPath: await folderOf(context, source) }),
  'reports.locate': async (context, source) => {
    const folderPath = await folderOf(context, source)
    const outOfDate = await noticesOf(context, source)
    const reportPath = join(
      folderPath,
      outOfDate?.length ? outOfDateReportName : reportFiles.report,
    )
    if (outOfDate?.length || !existsSync(reportPath))
      await context.run('reports.write', { folderPath, reportPath, outOfDate })
    return { reportPath }
  },
  'reports.export': async (context, { outPath, ...source }) => {
    const folderPath = await folderOf(context, source)
    await refuseOtherResults(folderPath, outPath)
    const outOfDate = await noticesOf(context, source)
    const of = Math.min(4, context.session.workerCount)
    const shares = Array.from({ length: of }, (_, share) =>
      context.run(
        'reports.export',
        { folderPath, outPath, outOfDate, share, of },
        (done, total) => {
          if (share === 0) context.progress('Exporting', done, total)
        },
      ),
    )
    return (await Promise.all(shares)).flat().sort()
  },
  'reports.exportOne': async (context, { exhibit, outPath, ...source }) =>
    context.run('reports.exportOne', {
      folderPath: await folderOf(context, source),
      exhibit,
      outPath,
      outOfDate: await noticesOf(context, source),
    }),
  'reports.saveFigure': (context, input) => context.run('reports.saveFigure', input),
}
