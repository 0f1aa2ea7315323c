import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { version } from '../../../package.json'
import { toFault } from '../../contract/errors'
import { causeOf } from '../../contract/messages'
import type { Conclusion } from '../../contract/results'
import { type RunAccount, type RunEnding, runFiles, type RunPlan } from '../../contract/run'
import { withoutPaths } from '../../contract/without-paths'
import { codesOf, endpointsOf, requireCohort } from '../../store/queries/cohorts'
import { countConfigurations } from '../../store/queries/configurations'
import { beginRun, endRun } from '../../store/queries/runs'
import { analyse } from '../analysis/analyse'
import { contentKey } from '../content-key'
import type { Context } from '../context'
import { writeReport } from '../reports/write-report'
import { withSpool } from '../spool'
import { requireWritable } from '../workspace/opening'
import { writeJson } from '../write-json'
import { refuseInterrupted } from './machine-faults'
import { measurePlan } from './measure-plan'
import { caseKeys } from './run-inputs'

function noteAccount(context: Context, { exams, extracted, missing, notes }: RunAccount): void {
  if (exams === 0) return
  for (const note of notes) context.note(`${note.text} (${note.exams} of ${exams} exams)`)
  for (const reason of missing)
    context.note(`Some values are missing in ${reason.exams} of ${exams} exams: ${reason.text}`)
  context.note(
    `Features were extracted from ${extracted} exams, and recalled for ${exams - extracted}.`,
  )
}

async function fillFolder(
  context: Context,
  plan: RunPlan,
  id: number,
): Promise<Conclusion & Pick<RunAccount, 'exams' | 'extracted'>> {
  const workspace = context.workspace()
  const folderPath = workspace.runPath(id)
  const pathOf = (name: keyof typeof runFiles): string => join(folderPath, runFiles[name])
  await writeJson(pathOf('plan'), { ...plan, notes: plan.notes.map(causeOf) })
  await context.run('studies.write', { path: pathOf('study'), study: plan.study })
  const [valuesPath, datasetPath] = ['values', 'dataset'].map((name) => join(folderPath, name))
  const { prepared, scale, arms, copies, ...counts } = await withSpool(valuesPath, async (put) => {
    const { values, prepared, account, interrupted } = await measurePlan(
      context,
      plan,
      async ({ samples, values }) => ({ samples, span: await put(values) }),
    )
    refuseInterrupted(interrupted)
    noteAccount(context, account)
    await writeJson(pathOf('account'), account)
    const { scale, exams, extracted } = account
    // WebAssembly never gives memory back, so training would otherwise stack on top of imaging.
    if (extracted > 0) context.session.retireIdleWorkers()
    context.progress('Gathering features', 0, 0)
    const { arms, copies } = await context.run('studies.tabulate', {
      folderPath,
      values,
      valuesPath,
      datasetPath,
    })
    for (const note of copies.notes) context.note(note)
    return { prepared, scale, arms, copies, exams, extracted }
  })
  try {
    const { outcome, seed } = plan.study
    const { conclusion, model } = await analyse(
      context,
      { datasetPath, settings: { ...plan.analysis, arms }, seed },
      {
        folderPath,
        idName: 'sample',
        standsInFor: outcome?.use === 'labels' ? outcome.standsInFor : undefined,
        source: { runPath: folderPath, scale, runId: id },
        endpoints: await endpointsOf(workspace.db, plan.cohort.id),
      },
    )
    const configurations = await countConfigurations(workspace.db, id, plan.cohort.id)
    await writeReport(context, folderPath, {
      datasetPath,
      source: { id, configurations, copies },
      images: { plan, prepared },
      inputPaths: [pathOf('study'), pathOf('features')],
      model,
    })
    for (const warning of conclusion.warnings) context.note(warning)
    return { ...conclusion, ...counts }
  } finally {
    await rm(datasetPath, { force: true })
  }
}

/** Carries out a plan as a new run. Whatever earlier runs finished is recalled. */
export async function carryOut(context: Context, plan: RunPlan): Promise<RunEnding> {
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
  context.nameRun(id)
  try {
    const { headline, verdict, exams, extracted } = await fillFolder(context, plan, id)
    await endRun(workspace.db, id, { state: 'done', headline, fault: null })
    return { id, verdict, exams, extracted }
  } catch (error) {
    const { kind, message } = toFault(error)
    const state = kind === 'cancelled' ? 'cancelled' : 'failed'
    // A full disk can refuse this too; the next opening then marks the run as failed.
    await endRun(workspace.db, id, { state, headline: null, fault: withoutPaths(message) }).catch(
      () => undefined,
    )
    throw error
  }
}
