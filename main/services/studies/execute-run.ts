import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { version } from '../../../package.json'
import { toFault } from '../../contract/errors'
import type { SpooledValues, PlanValues } from '../../contract/jobs/studies'
import { causeOf } from '../../contract/messages'
import type { NyulScale } from '../../contract/preprocessing'
import {
  type RunAccount,
  type RunEnding,
  runFiles,
  type RunPlan,
  type RunSummary,
} from '../../contract/run'
import { countedNoteText } from '../../rules/exam-notes'
import { withoutPaths } from '../../rules/without-paths'
import { codesOf, endpointsOf, requireCohort } from '../../store/queries/cohorts'
import { countConfigurations } from '../../store/queries/configurations'
import { beginRun, endRun } from '../../store/queries/runs'
import { analyse } from '../analysis/analyse'
import { contentKey } from '../content-key'
import type { Context } from '../context'
import type { RunImages } from '../reports/illustrate'
import { finishReport, writeReport } from '../reports/write-report'
import { withSpool } from '../spool'
import { requireWritable } from '../workspace/opening'
import { writeJson } from '../write-json'
import { refuseInterrupted } from './machine-faults'
import { measurePlan } from './measure-plan'
import { caseKeys } from './run-inputs'

function noteRunSummary(context: Context, { exams, extracted, missing, notes }: RunAccount): void {
  if (exams === 0) return
  for (const note of notes) context.note(countedNoteText(note, exams))
  for (const reason of missing)
    context.note(`Some values are missing. ${countedNoteText(reason, exams)}`)
  context.note(
    `Features were extracted from ${extracted} ${extracted === 1 ? 'exam' : 'exams'}, and read from the cache for ${exams - extracted}.`,
  )
}

type RunConclusion = Pick<RunSummary, 'headline'> & Pick<RunEnding, 'verdict'>

/** A run whose exams have been measured. Their values are in the spool at `valuesPath` until it is closed. */
interface MeasuredRun {
  readonly id: number
  readonly plan: RunPlan
  readonly folderPath: string
  readonly values: PlanValues<SpooledValues>
  readonly valuesPath: string
  readonly images: RunImages
  readonly scale: NyulScale | null
}

const inputPathsIn = (folderPath: string): string[] =>
  [runFiles.study, runFiles.features].map((name) => join(folderPath, name))

/**
 * The last stage of a run. It reads the features while the spool is open, and returns a function
 * that does the rest after the spool is closed.
 */
type FinalStage = (context: Context, run: MeasuredRun) => Promise<() => Promise<RunConclusion>>

const describeWithoutOutcome: FinalStage = async (
  context,
  { id, folderPath, values, valuesPath, images },
) => {
  const gathered = await context.run('studies.describeRun', { folderPath, id, values, valuesPath })
  return async () => {
    context.progress('Writing the report', 0, 0)
    await finishReport(context, folderPath, gathered, {
      images,
      inputPaths: inputPathsIn(folderPath),
    })
    return { headline: null, verdict: gathered.facts.description?.summary ?? '' }
  }
}

const train: FinalStage = async (context, run) => {
  const { id, plan, folderPath, values, valuesPath, images, scale } = run
  const { db } = context.workspace()
  const datasetPath = join(folderPath, 'dataset')
  const tabulation = { folderPath, values, valuesPath, datasetPath }
  const { arms, copies } = await context.run('studies.tabulate', tabulation)
  for (const note of copies.notes) context.note(note)
  return async () => {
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
          endpoints: await endpointsOf(db, plan.cohort.id),
        },
      )
      const configurations = await countConfigurations(db, id, plan.cohort.id)
      await writeReport(context, folderPath, {
        datasetPath,
        source: { id, configurations, copies },
        images,
        inputPaths: inputPathsIn(folderPath),
        model,
      })
      for (const warning of conclusion.warnings) context.note(warning)
      return conclusion
    } finally {
      await rm(datasetPath, { force: true })
    }
  }
}

async function writeRunFolder(
  context: Context,
  asked: RunPlan,
  id: number,
): Promise<RunConclusion & Pick<RunAccount, 'exams' | 'extracted'>> {
  const folderPath = context.workspace().runPath(id)
  const pathOf = (name: keyof typeof runFiles): string => join(folderPath, runFiles[name])
  const store = (plan: RunPlan): Promise<void> =>
    writeJson(pathOf('plan'), { ...plan, notes: plan.notes.map(causeOf) })
  await store(asked)
  await context.run('studies.write', { path: pathOf('study'), study: asked.study })
  const valuesPath = join(folderPath, 'values')
  const { finish, ...counts } = await withSpool(valuesPath, async (put) => {
    const { recipe, values, prepared, account, interrupted } = await measurePlan(
      context,
      asked,
      async ({ samples, values }) => ({ samples, span: await put(values) }),
    )
    refuseInterrupted(interrupted)
    noteRunSummary(context, account)
    const plan = { ...asked, recipe }
    if (recipe !== asked.recipe) await store(plan)
    await writeJson(pathOf('account'), account)
    const { scale, exams, extracted } = account
    // Stop the imaging workers before training, since WebAssembly never releases memory.
    if (extracted > 0) context.session.retireIdleWorkers()
    context.progress('Gathering features', 0, 0)
    const footprints = values.map((byMargin) => byMargin?.[0].samples.at(0)?.footprints)
    const run = {
      id,
      plan,
      folderPath,
      values,
      valuesPath,
      images: { plan, prepared, footprints },
      scale,
    }
    return {
      finish: await (plan.study.outcome ? train : describeWithoutOutcome)(context, run),
      exams,
      extracted,
    }
  })
  return { ...(await finish()), ...counts }
}

/** Executes a plan as a new run. Steps that earlier runs finished are read from the cache. */
export async function executeRun(context: Context, plan: RunPlan): Promise<RunEnding> {
  const workspace = requireWritable(context)
  const { study, cohort } = plan
  for (const note of plan.notes) context.note(note)
  // Record the excluded patients as inputs too. The run's files name them, so deleting one of them
  // must delete this run.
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
    const { headline, verdict, exams, extracted } = await writeRunFolder(context, plan, id)
    await endRun(workspace.db, id, { state: 'done', headline, fault: null })
    return { id, verdict, exams, extracted }
  } catch (error) {
    const { kind, message } = toFault(error)
    const state = kind === 'cancelled' ? 'cancelled' : 'failed'
    // On a full disk this write may fail too. The run is then marked as failed when the workspace
    // is next opened.
    await endRun(workspace.db, id, { state, headline: null, fault: withoutPaths(message) }).catch(
      () => undefined,
    )
    throw error
  }
}
