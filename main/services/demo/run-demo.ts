import { join } from 'node:path'
import { type DemoReports, type DemoSettings, demoTemplate } from '../../contract/api/demo'
import { validating } from '../../contract/api/models'
import type { RegionAgreement } from '../../contract/mask-comparison'
import { reportFiles } from '../../contract/report'
import { summariseAgreement } from '../../rules/mask-agreement'
import { listModels } from '../../store/queries/models'
import type { Context } from '../context'
import { maskHandlers } from '../masks/handlers'
import { validateModel } from '../models/validate'
import { segmentCohort } from '../segmenting/segment-cohort'
import { executeRun } from '../studies/execute-run'
import { exportRun, prepareRunFolder } from '../studies/export-run'
import { runnablePlan } from '../studies/plan'
import { reviewRows } from '../viewing/review'
import { createSites, type DemoSite } from './sites'
import * as story from './story'

/** Segments the exams that came with no outline, and compares the masks with the truth. */
async function segmentSites(
  context: Context,
  sites: readonly DemoSite[],
  outPath: string,
): Promise<RegionAgreement[]> {
  const folderPath = join(outPath, 'automatic-masks')
  const compared = []
  for (const { cohort, pathOf } of sites) {
    const rows = await reviewRows(context, { cohort: cohort.id })
    const examIds = rows
      .filter(({ maskStatus }) => maskStatus !== 'manual')
      .map(({ examId }) => examId)
    if (examIds.length === 0) continue
    await segmentCohort(context, {
      cohort: cohort.id,
      examIds,
      missing: false,
      sequenceNames: [],
      outPath: folderPath,
    })
    const comparison = { path: pathOf('heldBack'), folderPath, labels: 'brats' } as const
    compared.push(...(await maskHandlers['masks.compareManifest'](context, comparison)).rows)
  }
  return summariseAgreement(compared)
}

/** Goes the whole way from scans to a validated model, by the calls that a user would make. */
export async function runDemo(caller: Context, settings: DemoSettings): Promise<DemoReports> {
  const { outPath, seed } = settings
  const { note: tell, session } = caller
  // The steps' own notes are in the reports. Here they would bury the story.
  const context = { ...caller, note: (): void => undefined }
  const { db } = context.workspace()
  await prepareRunFolder(outPath)

  const sites = await createSites(context, settings)
  tell(story.generated(sites))
  tell(story.segmented(await segmentSites(context, sites, outPath)))
  const toReview = await Promise.all(
    sites.map(async ({ cohort }) => reviewRows(context, { cohort: cohort.id })),
  )
  tell(story.awaitingReview(toReview.flat()))

  const [home, other] = [sites[0], sites.at(1)]
  const studyPath = join(session.resourcesPath, 'templates', `${demoTemplate}.yaml`)
  const study = { ...(await context.run('studies.read', { path: studyPath })), seed }
  const plan = await runnablePlan(context, study, home.cohort.id)
  const { id } = await executeRun(context, plan)
  await exportRun(context, id, outPath)
  const model = (await listModels(db)).find(({ runId }) => runId === id)
  if (!model) throw new Error('The demo run left no model')
  tell(story.modelled(home, model))
  const reportPath = join(outPath, reportFiles.report)
  if (!other) return { reportPath, validationPath: null }

  const external = await validateModel(
    context,
    validating.parse({
      modelId: model.id,
      cohort: other.cohort.id,
      seed,
      outPath: join(outPath, 'validation'),
    }),
  )
  tell(story.validated(other, external.validation))
  return { reportPath, validationPath: external.reportPath }
}
