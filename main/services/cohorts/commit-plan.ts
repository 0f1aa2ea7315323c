import { basename } from 'node:path'
import type { CohortName } from '../../contract/cohort'
import type { ImportPlan, TableImport } from '../../contract/table-import'
import { applyFacts, type ClinicalChanges } from '../../store/queries/clinical'
import { homeOf } from '../../store/queries/cohorts'
import { addPatients, ensureExam } from '../../store/queries/exams'
import { addVariables, type Fact, retypeVariables } from '../../store/queries/facts'
import { type FeatureRow, saveImportedTable } from '../../store/queries/imported-features'
import type { Db } from '../../store/tables'
import { contentKey } from '../content-key'

export interface PlanChanges extends ClinicalChanges {
  readonly patients: number
  readonly exams: number
  readonly featureRows: number
}

/** Stores a plan's patients, variables, survival and features. Call it in a transaction. */
export async function commitPlan(
  db: Db,
  cohort: CohortName,
  { variables, endpoints, featureNames, emptyNames, rows }: ImportPlan,
  { path, replaceEdits }: TableImport,
): Promise<PlanChanges> {
  const { ids, added: patients } = await addPatients(
    db,
    cohort,
    rows.map(({ patient }) => patient),
  )
  const facts: Fact[] = []
  const featureRows: FeatureRow[] = []
  let exams = 0
  for (const { patient, exam, values, survival, features } of rows) {
    const patientId = ids.get(patient) ?? 0
    const visit = exam === null ? null : await ensureExam(db, patientId, exam)
    if (visit?.added) exams++
    const examId = visit?.id ?? null
    variables.forEach(({ name }, place) =>
      facts.push({ patientId, examId, kind: 'variable', name, value: values[place] }),
    )
    endpoints.forEach((name, place) =>
      facts.push({ patientId, examId, kind: 'survival', name, value: survival[place] }),
    )
    for (const name of emptyNames)
      facts.push({ patientId, examId, kind: 'variable', name, value: null })
    featureRows.push({ patientId, examId, values: features })
  }
  const cohortId = homeOf(cohort)
  const name = basename(path).replace(/\.[^.]+$/, '')
  await addVariables(db, cohortId, variables)
  const source = contentKey('table-name/1', name)
  const clinical = await applyFacts(db, cohortId, facts, {
    origin: 'import',
    source,
    reason: '',
    replaceEdits,
  })
  await retypeVariables(db, cohortId, variables)
  const listKey = contentKey('feature-names/1', featureNames)
  return {
    ...clinical,
    patients,
    exams,
    featureRows: await saveImportedTable(db, { name, listKey, featureNames, rows: featureRows }),
  }
}
