import type { Removal } from '../../contract/api/cohorts'
import { InputError } from '../../contract/errors'
import { someOf } from '../../contract/messages'
import { owningCohortId, requireCohort } from '../../store/queries/cohorts'
import { patientIdsOf } from '../../store/queries/exams'
import { importedTableNames } from '../../store/queries/imported-features'
import { readCohort } from '../../store/queries/load-cohort'
import type { Db } from '../../store/tables'
import type { Workspace } from '../../store/workspace'
import { readRunFile } from '../studies/run-folder'
import { patientErasure } from '../workspace/delete-patients'
import { type Erasure, forgetFilters, runsHolding, type StoredRun } from '../workspace/erase'
import { variableOf } from './edits'

/** Whether a run uses the named variable or feature table, in its study or in its plan. */
async function runUses(
  workspace: Workspace,
  { id, study }: StoredRun,
  name: string,
): Promise<boolean> {
  const names: string[] = []
  JSON.parse(study, (_, value: unknown) => typeof value === 'string' && names.push(value))
  const plan = await readRunFile(workspace, id, 'plan').catch(() => null)
  names.push(...(plan?.variables.map((variable) => variable.name) ?? []))
  return names.some((other) => other.toLowerCase() === name.toLowerCase())
}

async function tableNamed(db: Db, cohortId: number, asked: string): Promise<string> {
  const names = await importedTableNames(db, cohortId)
  const name = names.find((other) => other.toLowerCase() === asked.toLowerCase())
  if (name !== undefined) return name
  throw new InputError(`The cohort has no feature table "${asked}". It has: ${someOf(names)}.`)
}

/** Plans the removal of a variable with its history, of a feature table, or of a whole cohort. */
export async function planRemoval(
  workspace: Workspace,
  { cohort: choice, what }: Removal,
): Promise<Erasure> {
  const { db } = workspace
  const cohort = await requireCohort(db, choice)
  const cohortId = owningCohortId(cohort)
  const cohortPatients = db.selectFrom('patients').select('id').where('cohortId', '=', cohortId)
  const erasureOfPart = async (
    name: string,
    deleteRows: Erasure['deleteRows'],
  ): Promise<Erasure> => {
    const holds = async (run: StoredRun): Promise<boolean> =>
      (run.homeId ?? cohortId) === cohortId && (await runUses(workspace, run, name))
    return { deletion: { patients: [], ...(await runsHolding(db, holds)) }, deleteRows }
  }

  if (what.kind === 'variable') {
    const { name } = variableOf(await readCohort(db, cohort), what.name)
    return erasureOfPart(name, async (db) => {
      await db
        .deleteFrom('edits')
        .where((edit) => edit(edit.fn('lower', ['name']), '=', edit.fn('lower', [edit.val(name)])))
        .where('kind', '=', 'variable')
        .where('patientId', 'in', cohortPatients)
        .execute()
      await db
        .deleteFrom('variables')
        .where((row) => row.and({ cohortId, name }))
        .execute()
      await forgetFilters(db, name)
    })
  }
  if (what.kind === 'table') {
    const tableName = await tableNamed(db, cohortId, what.name)
    return erasureOfPart(tableName, async (db) => {
      await db
        .deleteFrom('importedFeatures')
        .where('tableName', '=', tableName)
        .where('patientId', 'in', cohortPatients)
        .execute()
    })
  }
  if (cohort.parentId !== null)
    throw new InputError(
      `${cohort.name} is a subset. Remove the subset, or name its parent cohort.`,
    )
  const patientIds = [...(await patientIdsOf(db, cohort)).values()]
  const { deletion, deleteRows } = await patientErasure(workspace, patientIds, cohortId)
  return {
    deletion,
    deleteRows: async (db) => {
      await deleteRows(db)
      await db.deleteFrom('cohorts').where('id', '=', cohortId).execute()
    },
  }
}
