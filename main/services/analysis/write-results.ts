import { existsSync } from 'node:fs'
import { mkdir, realpath } from 'node:fs/promises'
import { join } from 'node:path'
import { InputError } from '../../contract/errors'
import { modelFileName } from '../../contract/model'
import { captionsFileName, reportFiles } from '../../contract/report'
import type { Analysed } from '../../contract/results'
import type { Context } from '../context'

const fileNames = { results: 'results.json', predictions: 'predictions.csv' }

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
    [...Object.values(fileNames), ...Object.values(reportFiles), modelFileName, ...moreNames].map(
      (name) => real(join(outPath, name)),
    ),
  )
  for (const source of sourcePaths) {
    if (written.includes(await real(source))) {
      throw new InputError(
        `${source} would be written over by a result. Choose another folder for the results.`,
      )
    }
  }
}

/** They are left in place, since the user may have edited them. */
export function noteOutdatedFigures(context: Context, outPath: string): void {
  if (existsSync(join(outPath, captionsFileName))) {
    context.note(
      `The figures and tables exported to ${outPath} are of earlier results. Replace them with "gyrus report".`,
    )
  }
}

/** Writes the files of an analysis. `idName` heads the first column of the predictions. */
export async function writeResults(
  context: Context,
  outPath: string,
  { results }: Analysed,
  idName = 'sample',
): Promise<void> {
  await context.run('analysis.write', {
    results,
    idName,
    resultsPath: join(outPath, fileNames.results),
    predictionsPath: join(outPath, fileNames.predictions),
  })
}
