import { readFile } from 'node:fs/promises'
import { InputError } from '../../contract/errors'
import { isAppliedCohort } from '../../rules/cohort-names'
import { batches } from '../../store/queries/batches'
import type { Db } from '../../store/tables'
import type { Workspace } from '../../store/workspace'
import { type Erasure, forgetFilters, runsHolding } from './erase'
import { filesAt } from './files'

interface StoredPatient {
  readonly id: number
  readonly code: string
  readonly cohortId: number
  readonly cohortName: string
}

async function mentions(folder: string, codes: readonly string[]): Promise<boolean> {
  // Search for each id in JSON quotes, so that it cannot match part of a longer id.
  const spellings = codes.map((code) => JSON.stringify(code))
  for (const { path } of await filesAt(folder)) {
    const contents = await readFile(path)
    if (spellings.some((spelling) => contents.includes(spelling))) return true
  }
  return false
}

/**
 * Finds copies of these patients in the cohorts that Gyrus made for predictions, by id or by a
 * shared scan.
 */
async function copiesInPredictionCohorts(
  db: Db,
  all: readonly StoredPatient[],
  patients: readonly StoredPatient[],
): Promise<StoredPatient[]> {
  const scans = await db
    .selectFrom('scans')
    .innerJoin('exams', 'exams.id', 'examId')
    .select(['patientId', 'volumeKey'])
    .execute()
  const ids = new Set(patients.map(({ id }) => id))
  const codes = new Set(patients.map(({ code }) => code))
  const keys = new Set(
    scans.filter((scan) => ids.has(scan.patientId)).map((scan) => scan.volumeKey),
  )
  const holders = new Set(
    scans.filter((scan) => keys.has(scan.volumeKey)).map((scan) => scan.patientId),
  )
  return all.filter(
    ({ id, code, cohortName }) =>
      !ids.has(id) && isAppliedCohort(cohortName) && (codes.has(code) || holders.has(id)),
  )
}

/** Plans the deletion of patients. With `wholeCohortId`, every run of that cohort goes too. */
export async function patientErasure(
  { db, runPath }: Workspace,
  patientIds: readonly number[],
  wholeCohortId?: number,
): Promise<Erasure> {
  const all = await db
    .selectFrom('patients')
    .innerJoin('cohorts', 'cohorts.id', 'cohortId')
    .select(['patients.id', 'code', 'cohortId', 'cohorts.name as cohortName'])
    .execute()
  const wanted = new Set(patientIds)
  const chosen = all.filter(({ id }) => wanted.has(id))
  if (chosen.length < wanted.size) throw new InputError('A patient is no longer in the workspace.')
  const copies = await copiesInPredictionCohorts(db, all, chosen)
  const patients = [...chosen, ...copies]
  const idBatches = [...batches(patients.map(({ id }) => id))]
  const used = new Set<number>()
  for (const ids of idBatches) {
    const inputs = await db
      .selectFrom('runInputs')
      .select('runId')
      .distinct()
      .where('patientId', 'in', ids)
      .execute()
    for (const { runId } of inputs) used.add(runId)
  }
  const held = await runsHolding(db, async ({ id, homeId }) => {
    if (used.has(id) || homeId === wholeCohortId) return true
    // A run's files also name the patients that it excluded.
    const codes = patients
      .filter(({ cohortId }) => homeId === null || cohortId === homeId)
      .map(({ code }) => code)
    return codes.length > 0 && mentions(runPath(id), codes)
  })
  return {
    deletion: {
      patients: chosen.map(({ code }) => code),
      copies: [...new Set(copies.map(({ cohortName }) => cohortName))],
      ...held,
    },
    deleteRows: async (db) => {
      await forgetFilters(db, 'patient')
      // The pseudonym key's fingerprint depends on every patient, so it is no longer valid.
      await db
        .updateTable('cohorts')
        .set({ keyFingerprint: null })
        .where('id', 'in', [...new Set(patients.map(({ cohortId }) => cohortId))])
        .execute()
      for (const ids of idBatches) await db.deleteFrom('patients').where('id', 'in', ids).execute()
    },
  }
}
