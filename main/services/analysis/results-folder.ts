import { existsSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { captionsFileName, type ReportFacts, reportFiles } from '../../contract/report'
import type { Context } from '../context'

/** Reads the report's facts from a results folder. Returns null for any other folder. */
export function readReportFacts(folderPath: string): Promise<ReportFacts | null> {
  return readFile(join(folderPath, reportFiles.facts), 'utf8')
    .then((text) => JSON.parse(text) as Partial<ReportFacts> | null)
    .then((facts) => (facts?.flow ? (facts as ReportFacts) : null))
    .catch(() => null)
}

/**
 * Warns that exported figures are outdated. They are not deleted, since the user may have edited
 * them.
 */
export function noteOutdatedFigures(context: Context, outPath: string): void {
  if (existsSync(join(outPath, captionsFileName))) {
    context.note(
      `The figures and tables exported to ${outPath} are of earlier results. Export the report again to replace them.`,
    )
  }
}
