import { version } from '../../../package.json'
import { toFault } from '../../contract/errors'
import { groupBy } from '../../rules/group-by'
import type { JobOutput } from '../../contract/jobs'
import type { Footprints, PictureRequest } from '../../contract/jobs/reports'
import type { PreparedExam } from '../../contract/preprocessing'
import type { Illustrations } from '../../contract/report'
import type { RunPlan } from '../../contract/run'
import { findDerived, saveDerived } from '../../store/queries/derived'
import { contentKey } from '../content-key'
import type { Context } from '../context'
import { examFiles } from '../studies/measure-exam'

export interface RunImages {
  readonly plan: RunPlan
  /** In the order of the plan's exams. */
  readonly prepared: readonly (PreparedExam | null)[]
  readonly footprints: readonly Footprints[]
}

type Pictures = JobOutput<'reports.draw'>

/**
 * Draws one row of pictures, or reads it from the cache. The entry belongs to no exam, so deleting
 * any patient deletes it.
 */
async function picturesOf(
  context: Context,
  { plan: { recipe, exams }, prepared }: RunImages,
  asked: PictureRequest,
): Promise<Pictures> {
  const workspace = context.workspace()
  const request = { ...asked, examples: asked.examples.filter(({ exam }) => prepared[exam]) }
  const files = request.examples.flatMap(({ exam }) =>
    prepared[exam] ? examFiles(exams[exam], prepared[exam], workspace.volumePath) : [],
  )
  const shown = files.map((file) => [file.exam, file.prepared])
  const key = contentKey('pictures/1', { version, recipe, request, shown })
  const kept = await findDerived<Pictures>(workspace, key)
  if (kept) return kept
  const result = await context.run('reports.draw', { recipe, request, files })
  await saveDerived(workspace, { key, examId: null, result })
  return result
}

export async function illustrate(
  context: Context,
  folderPath: string,
  images: RunImages,
  requests: readonly PictureRequest[],
): Promise<Illustrations> {
  const drawn = await Promise.all(
    requests.map(async (request) => {
      const pictures = await picturesOf(context, images, request).catch((error: unknown) => {
        // A failed picture must not fail a long run.
        const { kind, message } = toFault(error)
        if (kind === 'cancelled') throw error
        context.note(`The report lacks a picture (${request.kind}): ${message}`)
        return { rows: [], curves: [] }
      })
      return { kind: request.kind, ...pictures }
    }),
  )
  const { footprints } = images
  if (footprints.some((footprint) => Object.keys(footprint ?? {}).length > 0)) {
    const { resourcesPath } = context.session
    const rows = await context.run('reports.frequency', { folderPath, footprints, resourcesPath })
    drawn.unshift({ kind: 'frequency', rows, curves: [] })
  }
  return {
    plates: [...groupBy(drawn, ({ kind }) => kind)].flatMap(([kind, own]) => {
      const rows = own.flatMap((pictures) => pictures.rows)
      return kind === 'curves' || rows.length === 0 ? [] : { kind, rows }
    }),
    curves: drawn.flatMap(({ curves }) => curves),
  }
}
