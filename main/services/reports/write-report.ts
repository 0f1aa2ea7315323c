import { basename, join } from 'node:path'
import { version } from '../../../package.json'
import type { DraftFacts, GatheredFacts, ReportSource } from '../../contract/jobs/reports'
import { reportFiles } from '../../contract/report'
import { runFiles } from '../../contract/run'
import { sha256Of } from '../content-key'
import type { Context } from '../context'
import { illustrate, type RunImages } from './illustrate'

interface Sources {
  /** A run's images, for the report's pictures. */
  readonly images?: RunImages
  /** The files whose hashes the report gives. */
  readonly inputPaths: readonly string[]
  readonly model?: { readonly fingerprint: string; readonly notice: string | null }
}

interface Reported extends Sources {
  readonly datasetPath: string
  readonly source: ReportSource
}

async function hashOf(path: string): Promise<readonly [string, string]> {
  return [`SHA-256 of ${basename(path)}`, await sha256Of(path)]
}

/** Adds pictures and hashes to a report's facts, and writes report.json and report.html. */
export async function finishReport(
  context: Context,
  folderPath: string,
  { facts, requests }: GatheredFacts,
  { images, inputPaths, model }: Sources,
): Promise<void> {
  const pictures = images && (await illustrate(context, folderPath, images, requests))
  const hashes = await Promise.all(inputPaths.map(hashOf))
  const whole: DraftFacts = {
    ...facts,
    createdAt: new Date().toISOString(),
    versions: [
      ['Gyrus', version],
      ['Node.js', `${process.versions.node} (${process.platform}, ${process.arch})`],
    ],
    hashes: model ? [...hashes, ["The model's fingerprint", model.fingerprint]] : hashes,
    modelNotice: model?.notice ?? null,
    run: facts.run && { ...facts.run, ...pictures },
  }
  await context.run('reports.storeFacts', { folderPath, facts: whole })
  await context.run('reports.write', {
    folderPath,
    reportPath: join(folderPath, reportFiles.report),
  })
}

/** Writes the report of the results.json in a folder. */
export async function writeReport(
  context: Context,
  folderPath: string,
  { datasetPath, source, ...sources }: Reported,
): Promise<void> {
  context.progress('Writing the report', 0, 0)
  const gathered = await context.run('reports.gather', { folderPath, datasetPath, source })
  const inputPaths = [...sources.inputPaths, join(folderPath, runFiles.results)]
  await finishReport(context, folderPath, gathered, { ...sources, inputPaths })
}
