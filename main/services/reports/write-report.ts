import { basename, join } from 'node:path'
import { version } from '../../../package.json'
import { toFault } from '../../contract/errors'
import { groupBy } from '../../contract/group-by'
import type { DraftFacts, PictureRequest, ReportSource } from '../../contract/jobs/reports'
import type { PreparedExam } from '../../contract/preprocessing'
import { type Illustrations, reportFiles } from '../../contract/report'
import { runFiles, type RunPlan } from '../../contract/run'
import { sha256Of } from '../content-key'
import type { Context } from '../context'
import { examFiles } from '../studies/measure-exam'

interface RunImages {
  readonly plan: RunPlan
  /** By planned exam. */
  readonly prepared: readonly (PreparedExam | null)[]
}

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

async function illustrate(
  context: Context,
  { plan: { recipe, exams }, prepared }: RunImages,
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
