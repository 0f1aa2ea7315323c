import { createHash } from 'node:crypto'
import { createReadStream } from 'node:fs'
import { basename, join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { version } from '../../../package.json'
import { toFault } from '../../contract/errors'
import { groupBy } from '../../contract/group-by'
import type { PictureRequest, ReportSource } from '../../contract/jobs/reports'
import type { PreparedExam } from '../../contract/preprocessing'
import { type Illustrations, type ReportFacts, reportFiles } from '../../contract/report'
import type { Results } from '../../contract/results'
import { runFiles, type RunPlan } from '../../contract/run'
import type { Context } from '../context'
import { examFiles } from '../studies/measure-exam'

interface Reported {
  readonly results: Results
  readonly datasetPath: string
  readonly source: ReportSource
  /** By planned exam. */
  readonly prepared?: readonly (PreparedExam | null)[]
  /** The files that the analysis was made from. */
  readonly inputPaths: readonly string[]
  readonly model: { readonly fingerprint: string; readonly notice: string | null }
}

async function hashOf(path: string): Promise<readonly [string, string]> {
  const hash = createHash('sha256')
  await pipeline(createReadStream(path), hash)
  return [`SHA-256 of ${basename(path)}`, hash.digest('hex')]
}

async function illustrate(
  context: Context,
  { recipe, exams }: RunPlan,
  prepared: readonly (PreparedExam | null)[],
  requests: readonly PictureRequest[],
): Promise<Illustrations> {
  const { volumePath } = context.workspace()
  const drawn = await Promise.all(
    requests.map(async ({ sitters: all, ...request }) => {
      const sitters = all.filter(({ exam }) => prepared[exam])
      const files = sitters.flatMap(({ exam }) =>
        prepared[exam] ? examFiles(exams[exam], prepared[exam], volumePath) : [],
      )
      const pictures = await context
        .run('reports.draw', { recipe, request: { ...request, sitters }, files })
        .catch((error: unknown) => {
          // The results of a long run are worth more than one of its pictures.
          const { kind, message } = toFault(error)
          if (kind === 'cancelled') throw error
          context.note(`The report lacks a picture (${request.kind}): ${message}`)
          return { rows: [], curves: [] }
        })
      return { kind: request.kind, ...pictures }
    }),
  )
  return {
    plates: [...groupBy(drawn, ({ kind }) => kind)].flatMap(([kind, own]) => {
      const rows = own.flatMap((pictures) => pictures.rows)
      return kind === 'curves' || rows.length === 0 ? [] : { kind, rows }
    }),
    curves: drawn.flatMap(({ curves }) => curves),
  }
}

/** Writes report.json and report.html beside results.json. */
export async function writeReport(
  context: Context,
  folderPath: string,
  reported: Reported,
): Promise<void> {
  const { results, datasetPath, source, prepared = [], inputPaths, model } = reported
  context.progress('Writing the report', 0, 0)
  const { facts, requests } = await context.run('reports.gather', { results, datasetPath, source })
  const pictures = 'plan' in source && (await illustrate(context, source.plan, prepared, requests))
  const hashes = await Promise.all([...inputPaths, join(folderPath, runFiles.results)].map(hashOf))
  const value: ReportFacts = {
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
  await context.run('studies.writeJson', { path: join(folderPath, reportFiles.facts), value })
  await context.run('reports.write', {
    folderPath,
    reportPath: join(folderPath, reportFiles.report),
  })
}
