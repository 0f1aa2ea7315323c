import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { version } from '../../../package.json'
import { toFault } from '../../contract/errors'
import type { Headline } from '../../contract/results'
import { type RunAccount, runFiles, type RunPlan } from '../../contract/run'
import { codesOf, endpointsOf, requireCohort } from '../../store/queries/cohorts'
import { countConfigurations } from '../../store/queries/configurations'
import { beginRun, endRun } from '../../store/queries/runs'
import { analyse } from '../analysis/analyse'
import { writeResults } from '../analysis/write-results'
import { contentKey } from '../content-key'
import type { Context } from '../context'
import { writeModel } from '../models/write-model'
import { writeReport } from '../reports/write-report'
import { requireWritable } from '../workspace/opening'
import { writeJson } from '../write-json'
import { refuseInterrupted } from './machine-faults'
import { measurePlan } from './measure-plan'
import { caseKeys } from './run-inputs'
import { withValuesFile } from './values-file'

function noteAccount(context: Context, { exams, extracted, missing, notes }: RunAccount): void {
  if (exams === 0) return
  for (const note of notes) context.note(`${note.text} (${note.exams} of ${exams} exams)`)
  for (const reason of missing)
    context.note(`Some values are missing in ${reason.exams} of ${exams} exams: ${reason.text}`)
  context.note(
    `Features were extracted from ${extracted} exams, and recalled for ${exams - extracted}.`,
  )
}

async function fillFolder(context: Context, plan: RunPlan, id: number): Promise<Headline> {
  const workspace = context.workspace()
  const folderPath = workspace.runPath(id)
  const pathOf = (name: keyof typeof runFiles): string => join(folderPath, runFiles[name])
  await writeJson(context, pathOf('plan'), plan)
  await context.run('studies.write', { path: pathOf('study'), study: plan.study })
  const [valuesPath, datasetPath] = ['values', 'dataset'].map((name) => join(folderPath, name))
  const { prepared, scale } = await withValuesFile(valuesPath, async (put) => {
    const { values, prepared, account, interrupted } = await measurePlan(context, plan, put)
    refuseInterrupted(interrupted)
    noteAccount(context, account)
    await writeJson(context, pathOf('account'), account)
    // WebAssembly never gives memory back, so training would otherwise stack on top of imaging.
    if (account.extracted > 0) context.session.retireIdleWorkers()
    context.progress('Gathering features', 0, 0)
    await context.run('studies.tabulate', { folderPath, values, valuesPath, datasetPath })
    return { prepared, scale: account.scale }
  })
  try {
    const { results, model } = await analyse(context, datasetPath, plan.analysis, plan.study.seed)
    const { outcome } = plan.study
    const standIn = outcome?.use === 'labels' && outcome.standsInFor
    const verdict = standIn
      ? `With tumour regions standing in for ${standIn}: ${results.verdict}`
      : results.verdict
    const analysed = { results: { ...results, verdict }, model }
    await writeResults(context, folderPath, analysed)
    const source = { runPath: folderPath, scale, runId: id }
    const endpoints = await endpointsOf(workspace.db, plan.cohort.id)
    const configurations = await countConfigurations(workspace.db, id, plan.cohort.id)
    await writeReport(context, folderPath, {
      datasetPath,
      source: { id, configurations },
      images: { plan, prepared },
      inputPaths: [pathOf('study'), pathOf('features')],
      model: await writeModel(context, folderPath, { datasetPath, analysed, source, endpoints }),
    })
    for (const warning of results.warnings) context.note(warning)
    return results.headline
  } finally {
    await rm(datasetPath, { force: true })
  }
}

/** Carries out a plan as a new run, and gives its id. Whatever earlier runs finished is recalled. */
export async function carryOut(context: Context, plan: RunPlan): Promise<number> {
  const workspace = requireWritable(context)
  const { study, cohort } = plan
  for (const note of plan.notes) context.note(note)
  // Those left out are named in the run's files too, and deleting them must find this run.
  const inputs = caseKeys(plan)
  await requireCohort(workspace.db, cohort.id)
  for (const id of (await codesOf(workspace.db, cohort.id)).keys())
    inputs.set(id, inputs.get(id) ?? [])
  const run = {
    name: study.name,
    cohortId: cohort.id,
    cohortName: cohort.name,
    study: JSON.stringify(study),
    studyKey: contentKey('study/1', { ...study, name: '', question: '' }),
    seed: study.seed,
    gyrusVersion: version,
  }
  const id = await workspace.transaction((db) => beginRun(db, run, inputs))
  try {
    const headline = await fillFolder(context, plan, id)
    await endRun(workspace.db, id, { state: 'done', headline, fault: null })
    return id
  } catch (error) {
    const { kind, message } = toFault(error)
    const state = kind === 'cancelled' ? 'cancelled' : 'failed'
    // A full disk can refuse this too; the next opening then marks the run as failed.
    await endRun(workspace.db, id, { state, headline: null, fault: message }).catch(() => undefined)
    throw error
  }
}
