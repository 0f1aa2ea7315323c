import { readFile } from 'node:fs/promises'
import type { Application } from '../../contract/api/models'
import { InputError, MachineFault } from '../../contract/errors'
import type { JobInput } from '../../contract/jobs'
import type { CaseSource } from '../../contract/jobs/models'
import { message, type Note } from '../../contract/messages'
import { type TableImport, tableImport } from '../../contract/table-import'
import { withScratchFolder } from '../../formats/scratch-folder'
import type { CohortChoice } from '../../store/queries/cohorts'
import { importedTablesOf } from '../../store/queries/imported-features'
import { loadCohort } from '../../store/queries/load-cohort'
import { importTable } from '../import/import-table'
import { contentKey } from '../content-key'
import type { Context } from '../context'
import { segmentForModel } from '../segmenting/before-planning'
import { refuseInterrupted } from '../studies/machine-faults'
import { inMemory, measurePlan } from '../studies/measure-plan'
import { connectTo } from '../workspace/opening'

interface Request {
  readonly modelPath: string
  readonly settings: Application
  /** A prediction uses every exam, independently. A validation scores its cases together. */
  readonly purpose: 'prediction' | 'validation'
  /** A manifest's survival columns, if the user chose them. Otherwise they are detected. */
  readonly endpoints?: TableImport['endpoints']
}

async function measureCohort(
  context: Context,
  { modelPath, settings, purpose }: Request,
  choice: CohortChoice,
  manifest?: Pick<JobInput<'models.planScans'>, 'source' | 'rows' | 'blankColumns'>,
): Promise<CaseSource> {
  const workspace = context.workspace()
  await segmentForModel(context, modelPath, settings, choice)
  const cohort = await loadCohort(workspace, choice)
  const plan = await context.run('models.planScans', {
    modelPath,
    settings,
    everyExam: purpose === 'prediction',
    cohort,
    tables: await importedTablesOf(workspace.db, cohort.id),
    ...(manifest ?? { source: `The cohort ${cohort.name}`, rows: null, blankColumns: [] }),
  })
  if (plan.exams.length === 0) return { plan, values: [], failures: [] }
  const { values, account, interrupted } = await measurePlan(context, plan, inMemory, plan.scale)
  if (purpose === 'validation' || plan.estimatesSites) refuseInterrupted(interrupted)
  return { plan, values, failures: account.failures }
}

async function measureManifest(
  context: Context,
  request: Request,
  path: string,
): Promise<CaseSource> {
  const { reading, id } = request.settings
  const options = { ...reading, path, id, endpoints: request.endpoints, kind: 'clinical' }
  // Each version of a manifest gets a separate cohort, so that no data remain from an earlier
  // version.
  const key = contentKey('applied/1', { options, text: await readFile(path, 'base64') })
  const settings = tableImport.parse({
    ...options,
    cohort: `applied-${key.slice(0, 8)}`,
    yes: true,
  })
  const { plan, preview } = await context.run('tables.plan', { settings, known: [] })
  for (const note of preview.notes) context.note(note)
  // Hide the import's notes: they are about keeping a cohort, and would mislead here.
  const quiet = { ...context, note: (): void => undefined }
  const { cohort, failures } = await importTable(quiet, settings, 'manifest')
  const causes = new Map(failures.map(({ subject, message }) => [subject, message]))
  const rows = plan.rows.map(({ patient, exam }) => ({
    patient,
    exam,
    failure: causes.get(exam === null ? patient : `${patient}, ${exam}`) ?? null,
  }))
  const manifest = { source: path, rows, blankColumns: plan.emptyNames }
  return measureCohort(context, request, cohort.id, manifest)
}

async function inScratchWorkspace<Value>(
  context: Context,
  work: (own: Context) => Promise<Value>,
): Promise<Value> {
  try {
    return await withScratchFolder(async (path) => {
      const workspace = await connectTo(path)
      const session = { ...context.session, workspace }
      return work({ ...context, session, workspace: () => workspace }).finally(() =>
        workspace.close(),
      )
    })
  } catch (error) {
    if (error instanceof MachineFault)
      context.note(
        message('The workspace was temporary.', {
          action: 'Keep finished work in a workspace',
          setting: 'cache',
          value: 'true',
        }),
      )
    throw error
  }
}

async function measureSource(context: Context, request: Request): Promise<CaseSource> {
  const { modelPath, settings } = request
  const { inputPath: path, cohort, cache } = settings
  if (
    path !== undefined &&
    !(await context.run('models.isManifest', { modelPath, path, settings }))
  )
    return { path }
  if (settings.joinPaths.length > 0) {
    throw new InputError(
      'Only a table of features can be joined to another. Add the columns to the manifest, or import them into the cohort.',
    )
  }
  if (path === undefined) return measureCohort(context, request, cohort)
  return cache
    ? measureManifest(context, request, path)
    : inScratchWorkspace(context, (own) => measureManifest(own, request, path))
}

/**
 * Measures the scans, if any, that a model is applied to. The caller reports the cases that fail.
 */
export async function caseSourceOf(caller: Context, request: Request): Promise<CaseSource> {
  const failures: [subject: string, note: Note][] = []
  const fail = (subject: string, note: Note): void => void failures.push([subject, note])
  try {
    return await measureSource({ ...caller, fail }, request)
  } catch (error) {
    // After a machine fault the caller gets no cases, so report the failures here.
    if (error instanceof MachineFault)
      for (const [subject, note] of failures) caller.fail(subject, note)
    throw error
  }
}
