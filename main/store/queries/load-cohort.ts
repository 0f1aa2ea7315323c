import type { Selectable } from 'kysely'
import type {
  Clinical,
  Cohort,
  CohortName,
  Exam,
  Patient,
  Scan,
  ScanSummary,
  SurvivalRecord,
  Value,
  Variable,
} from '../../contract/cohort'
import { InputError } from '../../contract/errors'
import type { TechnicalTags } from '../../contract/images'
import { byCode } from '../../rules/cohort-names'
import { groupBy } from '../../rules/group-by'
import type { Db, Tables } from '../tables'
import type { Workspace } from '../workspace'
import { batches } from './batches'
import { type CohortChoice, endpointsOf, owningCohortId, requireCohort } from './cohorts'
import { labelsOfCohort } from './labels'
import { toSegmentation } from './segmentations'
import { storedAdjustment } from './quality'

type Owned<Held> = readonly [examId: number | null, name: string, value: Held]

function toScan({
  id,
  sequence,
  volumeKey,
  summary,
  tags,
  adjustment,
}: Selectable<Tables['scans']>): Scan {
  return {
    id,
    sequence,
    key: volumeKey,
    summary: JSON.parse(summary) as ScanSummary,
    tags: JSON.parse(tags) as TechnicalTags,
    ...storedAdjustment(adjustment),
  }
}

/** The patient's values, overridden by the exam's values. */
function valuesOfExam<Held>(
  rows: readonly Owned<Held>[],
  examId: number | null,
): Map<string, Held> {
  const held = new Map<string, Held>()
  for (const [owner, name, value] of rows) {
    if (owner === examId || (owner === null && !held.has(name))) held.set(name, value)
  }
  return held
}

function latestOf(
  rows: readonly Selectable<Tables['segmentations']>[],
): Pick<Exam, 'segmentations' | 'brainMask'> {
  const tumours = rows.filter(({ kind }) => kind === 'tumour')
  const brain = rows.findLast(({ kind }) => kind === 'brain')
  const byPeople = tumours.filter(({ origin, accepted }) => origin !== 'automatic' || accepted)
  const readers = new Set([...byPeople, ...tumours.toReversed()].map(({ reader }) => reader))
  const latest = new Map(tumours.map((row) => [row.reader, toSegmentation(row)]))
  return {
    segmentations: [...readers].flatMap((reader) => latest.get(reader) ?? []),
    brainMask: brain ? toSegmentation(brain) : null,
  }
}

interface Member extends Pick<Patient, 'id' | 'code' | 'exclusion'> {
  readonly person: string | null
  /** A JSON array of `[examId, variableId, value]`. */
  readonly values: string | null
}

async function patientsOf(
  db: Db,
  members: readonly Member[],
  variableById: ReadonlyMap<number, Variable>,
): Promise<Patient[]> {
  const patientIds = members.map(({ id }) => id)
  const ofPatients = db.selectFrom('exams').where('patientId', 'in', patientIds)
  const examIds = ofPatients.select('id')
  const exams = groupBy(
    await ofPatients.selectAll().orderBy('position').execute(),
    (row) => row.patientId,
  )
  const scans = groupBy(
    await db.selectFrom('scans').selectAll().where('examId', 'in', examIds).orderBy('id').execute(),
    (row) => row.examId,
  )
  const segmentations = groupBy(
    await db
      .selectFrom('segmentations')
      .selectAll()
      .where('examId', 'in', examIds)
      .orderBy('id')
      .execute(),
    (row) => row.examId,
  )
  const records = await db
    .selectFrom('survival')
    .selectAll()
    .where('patientId', 'in', patientIds)
    .execute()
  const survival = groupBy(records, (row) => row.patientId)

  return members.map(({ id, code, person, exclusion, values }): Patient => {
    const named = (JSON.parse(values ?? '[]') as [number | null, number, Value][]).map(
      ([examId, variableId, value]): Owned<Value> => {
        const { name = '', type } = variableById.get(variableId) ?? {}
        return [examId, name, type === 'number' ? value : String(value)]
      },
    )
    const endpoints = (survival.get(id) ?? []).map(
      ({ examId, endpoint, days, event }): Owned<SurvivalRecord> => [
        examId,
        endpoint,
        { days, event: event === 1 },
      ],
    )
    const clinicalOf = (examId: number | null): Clinical => ({
      variables: valuesOfExam(named, examId),
      survival: valuesOfExam(endpoints, examId),
    })
    const visits = (exams.get(id) ?? []).map((exam): Exam => ({
      id: exam.id,
      name: exam.name,
      scans: (scans.get(exam.id) ?? []).map(toScan),
      ...latestOf(segmentations.get(exam.id) ?? []),
      ...clinicalOf(exam.id),
    }))
    const first = visits.at(0) ?? clinicalOf(null)
    return {
      id,
      code,
      person: person ?? code,
      exclusion,
      exams: visits,
      variables: first.variables,
      survival: first.survival,
    }
  })
}

/** Reads a cohort with all its patients, or with only the patient `onlyId`. */
export async function readCohort(db: Db, cohort: CohortName, onlyId?: number): Promise<Cohort> {
  const membership = db
    .selectFrom('members')
    .where('members.cohortId', '=', cohort.id)
    .$if(onlyId !== undefined, (query) => query.where('members.patientId', '=', onlyId ?? 0))

  const variables = await db
    .selectFrom('variables')
    .selectAll()
    .where('cohortId', '=', owningCohortId(cohort))
    .orderBy('id')
    .execute()
  const members = await membership
    .innerJoin('patients', 'patients.id', 'members.patientId')
    .innerJoin('members as home', (join) =>
      join
        .onRef('home.patientId', '=', 'patients.id')
        .onRef('home.cohortId', '=', 'patients.cohortId'),
    )
    .select((member) => [
      'patients.id',
      'code',
      'person',
      member.fn.coalesce('members.exclusion', 'home.exclusion').as('exclusion'),
      // Reading one JSON text per patient is several times faster than reading one row per value.
      member
        .selectFrom('variableValues')
        .whereRef('variableValues.patientId', '=', 'patients.id')
        .select((row) =>
          row
            .fn<string>('json_group_array', [
              row.fn('json_array', ['examId', 'variableId', row.fn('json', ['value'])]),
            ])
            .as('values'),
        )
        .as('values'),
    ])
    .execute()
  const variableById = new Map(variables.map((variable) => [variable.id, variable]))
  const patients: Patient[] = []
  for (const batch of batches(members))
    patients.push(...(await patientsOf(db, batch, variableById)))
  return {
    ...cohort,
    variables: variables.map(({ name, type }) => ({ name, type })),
    endpoints: await endpointsOf(db, cohort.id, onlyId),
    labels: await labelsOfCohort(db, owningCohortId(cohort)),
    patients: patients.sort(byCode),
  }
}

export function loadCohort(workspace: Workspace, choice: CohortChoice): Promise<Cohort> {
  return workspace.transaction(async (db) => readCohort(db, await requireCohort(db, choice)))
}

/** Reads a patient's cohort, with only that patient in it. */
export async function readPatient(db: Db, patientId: number): Promise<Cohort> {
  const row = await db
    .selectFrom('patients')
    .select('cohortId')
    .where('id', '=', patientId)
    .executeTakeFirst()
  if (!row) throw new InputError('That patient is no longer in the workspace.')
  return readCohort(db, await requireCohort(db, row.cohortId), patientId)
}

export async function loadExam(
  { db }: Workspace,
  examId: number,
): Promise<{ cohort: Cohort; patient: Patient; exam: Exam }> {
  const row = await db
    .selectFrom('exams')
    .select('patientId')
    .where('id', '=', examId)
    .executeTakeFirst()
  const cohort = row && (await readPatient(db, row.patientId))
  const patient = cohort?.patients[0]
  const exam = patient?.exams.find(({ id }) => id === examId)
  if (!cohort || !patient || !exam) throw new InputError('That exam is no longer in the workspace.')
  return { cohort, patient, exam }
}
