import { existsSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { captionsFileName, type ReportFacts, reportFiles } from '../../contract/report'
import type { Context } from '../context'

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
      `The figures and tables exported to ${outPath} are of earlier results. Export the report again to replace them.`,
    )
  }
}
