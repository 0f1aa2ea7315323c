import { basename, join } from 'node:path'
import { version } from '../../../package.json'
import type { DraftFacts, ReportSource } from '../../contract/jobs/reports'
import { reportFiles } from '../../contract/report'
import { runFiles } from '../../contract/run'
import { sha256Of } from '../content-key'
import type { Context } from '../context'
import { illustrate, type RunImages } from './illustrate'

interface Reported {
  readonly datasetPath: string
  readonly source: ReportSource
  /** Of a run, for its pictures. */
  readonly images?: RunImages
  /** The files that the analysis was made from. */
  readonly inputPaths: readonly string[]
  readonly model: { readonly fingerprint: string; readonly notice: string | null }
}

async function hashOf(path: string): Promise<readonly [string, string]> {
  return [`SHA-256 of ${basename(path)}`, await sha256Of(path)]
}

/** Writes report.json and report.html beside results.json. */
export async function writeReport(
  context: Context,
  folderPath: string,
  reported: Reported,
): Promise<void> {
  const { datasetPath, source, images, inputPaths, model } = reported
  context.progress('Writing the report', 0, 0)
  const { facts, requests } = await context.run('reports.gather', {
    folderPath,
    datasetPath,
    source,
  })
  const pictures = images && (await illustrate(context, images, requests))
  const hashes = await Promise.all([...inputPaths, join(folderPath, runFiles.results)].map(hashOf))
  const whole: DraftFacts = {
    ...facts,
    createdAt: new Date().toISOString(),
    versions: [
      ['Gyrus', version],
      ['Node.js', `${process.versions.node} (${process.platform}, ${process.arch})`],
    ],
    hashes: [...hashes, ["The model's fingerprint", model.fingerprint]],
    modelNotice: model.notice,
    run: facts.run && { ...facts.run, ...pictures },
  }
  await context.run('reports.storeFacts', { folderPath, facts: whole })
  await context.run('reports.write', {
    folderPath,
    reportPath: join(folderPath, reportFiles.report),
  })
}
