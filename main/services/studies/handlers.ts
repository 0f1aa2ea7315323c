import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import type { studyCalls } from '../../contract/api/studies'
import { InputError } from '../../contract/errors'
import { runFiles } from '../../contract/run'
import { upgradeAnalysis, upgradeRecipe } from '../../rules/upgrade-recipe'
import { deleteRun, listRuns, requireRun } from '../../store/queries/runs'
import { rememberTrainees } from '../../store/queries/trainees'
import type { Handlers } from '../context'
import { removeModelsHoldingRows } from '../models/library'
import { executeRun } from './execute-run'
import { dataChanges } from './compare-runs'
import { exportRun, prepareRunFolder } from './export-run'
import { stalenessOf } from './out-of-date'
import { planStudy, refuseProblems, runnablePlan, segmentPending } from './plan'
import { previewPlan } from './preview'
import { finishedRun, readRunFile, runDetails, storedStudy } from './run-folder'

export const studyHandlers: Handlers<typeof studyCalls> = {
  'studies.templates': ({ run, session }) =>
    run('studies.templates', { folderPath: join(session.resourcesPath, 'templates') }),
  'studies.read': ({ run }, input) => run('studies.read', input),
  'studies.save': ({ run }, input) => run('studies.write', input),
  'studies.check': async (context, { study, cohort }) => {
    const planned = await planStudy(context, study, cohort, null, true)
    const { notes, exclusions, cases, needs, featureCount } = planned.plan
    return {
      problems: planned.problems,
      notes,
      exclusions,
      patients: new Set(cases.map(({ patientId }) => patientId)).size,
      sequences: [...needs.sequences, ...(needs.optional ?? [])],
      featureCount,
    }
  },
  'studies.preview': async (context, { study, cohort, patientId }) => {
    const { plan, problems } = await planStudy(context, study, cohort, null, true)
    refuseProblems(plan, problems)
    const chosen = plan.cases.find(
      (item) => patientId === undefined || item.patientId === patientId,
    )
    const exams = (chosen?.readings ?? []).map(({ exam }) => plan.exams[exam])
    const ready = (await segmentPending(context, plan, exams))
      ? (await planStudy(context, study, cohort)).plan
      : plan
    return previewPlan(context, ready, patientId ?? chosen?.patientId)
  },
  'runs.start': async (context, { study, cohort, selection }) =>
    executeRun(context, await runnablePlan(context, study, cohort, selection)),
  'runs.repeat': async (context, { id }) => {
    const workspace = context.workspace()
    await requireRun(workspace.db, id)
    const plan = await readRunFile(workspace, id, 'plan')
    return executeRun(context, {
      ...plan,
      recipe: upgradeRecipe(plan.recipe),
      analysis: upgradeAnalysis(plan.analysis),
    })
  },
  'runs.resume': async (context, { id }) => {
    const workspace = context.workspace()
    const { cohortId, cohortName } = await requireRun(workspace.db, id)
    if (cohortId === null) throw new InputError(`The cohort ${cohortName} has been removed.`)
    // A run that was stopped by a full disk may have no plan.
    const plan = await readRunFile(workspace, id, 'plan').catch(() => null)
    const study = await storedStudy(workspace, id)
    return executeRun(context, await runnablePlan(context, study, cohortId, plan?.selection))
  },
  'runs.study': (context, { id }) => storedStudy(context.workspace(), id),
  'runs.dataChanges': async (context, { id, otherId }) =>
    dataChanges(
      await readRunFile(context.workspace(), id, 'plan'),
      await readRunFile(context.workspace(), otherId, 'plan'),
    ),
  'runs.list': (context) => listRuns(context.workspace().db),
  'runs.get': (context, { id }) => runDetails(context.workspace(), id),
  'runs.staleness': (context, { id }) => stalenessOf(context, id),
  'runs.features': async (context, { id }) => {
    const workspace = context.workspace()
    await finishedRun(workspace, id)
    return context.run('studies.readFeatures', {
      path: join(workspace.runPath(id), runFiles.features),
    })
  },
  'runs.prepareExport': (_, { outPath }) => prepareRunFolder(outPath),
  'runs.export': (context, { id, outPath }) => exportRun(context, id, outPath),
  'runs.delete': async (context, { id }) => {
    const workspace = context.workspace()
    const { state } = await requireRun(workspace.db, id)
    if (state === 'running') throw new InputError(`Run ${id} is still running. Cancel it first.`)
    await rememberTrainees(workspace.db, id)
    // Otherwise a model with training rows would remain after its patients are deleted.
    await removeModelsHoldingRows(workspace, id)
    await deleteRun(workspace.db, id)
    await rm(workspace.runPath(id), { recursive: true, force: true })
  },
}
