import { existsSync } from 'node:fs'
import { mkdir, readFile, realpath } from 'node:fs/promises'
import { join } from 'node:path'
import { InputError } from '../../contract/errors'
import { modelFileName } from '../../contract/model'
import { captionsFileName, type ReportFacts, reportFiles } from '../../contract/report'
import { runFiles } from '../../contract/run'
import type { Context } from '../context'

const fileNames = [
  runFiles.results,
  runFiles.predictions,
  ...Object.values(reportFiles),
  modelFileName,
]

/** Makes the folder before the work starts, and refuses one where a result would replace a source. */
export async function prepareResultsFolder(
  outPath: string,
  sourcePaths: readonly string[],
  moreNames: readonly string[] = [],
): Promise<void> {
  await mkdir(outPath, { recursive: true }).catch(({ code }: NodeJS.ErrnoException) => {
    throw new InputError(`${outPath} cannot be used as a folder (${code}). Choose another.`)
  })
  const real = (path: string): Promise<string> => realpath(path).catch(() => path)
  const written = await Promise.all(
    [...fileNames, ...moreNames].map((name) => real(join(outPath, name))),
  )
  for (const source of sourcePaths) {
    if (written.includes(await real(source))) {
      throw new InputError(
        `${source} would be written over by a result. Choose another folder for the results.`,
      )
    }
  }
}

/** Whether the results in a folder are a run's, which has a study and features among them. */
export function holdsRun(folderPath: string): Promise<boolean> {
  return readFile(join(folderPath, reportFiles.facts), 'utf8')
    .then((text) => Boolean((JSON.parse(text) as ReportFacts).run))
    .catch(() => false)
}

/** They are left in place, since the user may have edited them. */
export function noteOutdatedFigures(context: Context, outPath: string): void {
  if (existsSync(join(outPath, captionsFileName))) {
    context.note(
      `The figures and tables exported to ${outPath} are of earlier results. Replace them with "gyrus report".`,
    )
  }
}
