import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Validating } from '../../contract/api/models'
import { InputError } from '../../contract/errors'
import type { Note } from '../../contract/messages'
import {
  type ExternalValidation,
  mainEndpointColumns,
  modelFileName,
  validationFiles,
} from '../../contract/model'
import { mainEndpoint } from '../../contract/table-import'
import { owningCohortId, requireCohort } from '../../store/queries/cohorts'
import { peopleOf } from '../../store/queries/people'
import { traineesOf } from '../../store/queries/trainees'
import { makeFolder } from '../../formats/write-atomically'
import type { Context } from '../context'
import { caseSourceOf } from './case-source'
import { keepValidation } from './last-validation'
import { pathOfModel } from './library'

/**
 * The people in this cohort that the model was trained on, from the workspace's records. This works
 * even if their scans have changed.
 */
async function trainedOn(
  context: Context,
  modelPath: string,
  { inputPath, cohort }: Validating,
): Promise<string[] | null> {
  if (inputPath !== undefined) return null
  const workspace = context.workspace()
  const { fingerprint } = await context.run('models.inspect', { path: modelPath })
  const trainees = await traineesOf(workspace.db, fingerprint)
  // Search the whole parent cohort: a subset may contain another visit of a training patient.
  const patients = await peopleOf(
    workspace.db,
    owningCohortId(await requireCohort(workspace.db, cohort)),
  )
  return patients.filter(({ id }) => trainees.has(id)).map(({ person }) => person)
}

export async function validateModel(
  context: Context,
  settings: Validating,
): Promise<{ validation: ExternalValidation; reportPath: string; notes: readonly Note[] }> {
  const { modelId, outPath, inputPath, survival } = settings
  const modelPath = await pathOfModel(context, settings)
  const holds = (name: string): boolean => existsSync(join(outPath, name))
  if (holds('predictions.csv') && holds(modelFileName) && holds(validationFiles.results)) {
    throw new InputError(
      `${outPath} holds the results of a run, which the validation would replace. Choose another folder.`,
    )
  }
  await makeFolder(outPath)
  await context.run('features.checkOutput', { path: join(outPath, validationFiles.report) })
  const chosen = Object.values(survival).some((value: unknown) => value !== undefined)
  const endpoints = chosen ? [{ name: mainEndpoint, ...survival }] : undefined
  const source = await caseSourceOf(context, {
    modelPath,
    settings,
    purpose: 'validation',
    endpoints,
  })
  context.progress('Scoring', 0, 0)
  const { validation, notes, failures } = await context.run('models.validate', {
    modelPath,
    source,
    // A manifest's survival options were already applied at import, which stored them as the main
    // endpoint.
    settings:
      chosen && inputPath && 'plan' in source
        ? { ...settings, survival: mainEndpointColumns }
        : settings,
    trainedOn: await trainedOn(context, modelPath, settings),
  })
  for (const note of notes) context.note(note)
  for (const { patient, reason } of failures) context.fail(patient, reason)
  const reportPath = join(outPath, validationFiles.report)
  if (modelId !== undefined && !context.workspace().readOnly) {
    const workspace = context.workspace()
    const cohort =
      inputPath === undefined ? await requireCohort(workspace.db, settings.cohort) : null
    await keepValidation(workspace, modelId, {
      validation,
      reportPath,
      cohortName: cohort?.name ?? null,
      createdAt: new Date().toISOString(),
    })
  }
  return { validation, notes, reportPath }
}
