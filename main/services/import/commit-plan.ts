import { basename } from 'node:path'
import type { Cohort, CohortName } from '../../contract/cohort'
import type { ImportPlan } from '../../contract/import'
import { applyFacts, type Change } from '../../store/queries/clinical'
import { owningCohortId } from '../../store/queries/cohorts'
import { insertDerived } from '../../store/queries/derived'
import {
  addPatients,
  isNewMask,
  lastImportedMasks,
  saveExams,
  saveScan,
} from '../../store/queries/exams'
import { addVariables, type Fact, retypeVariables } from '../../store/queries/facts'
import { type ImportedTable, saveImportedTable } from '../../store/queries/imported-features'
import { addSegmentation } from '../../store/queries/segmentations'
import type { Db } from '../../store/tables'
import { spellingsInUse } from '../cohorts/edits'
import { contentKey } from '../content-key'
import { examOf, type ReadRow } from './exam-names'

/** The patient or exam that a row's values belong to. */
export type Owner = Pick<Fact, 'patientId' | 'examId'>

export interface TableSource {
  readonly path: string
  readonly replaceEdits?: boolean
}

const nameOf = ({ path }: TableSource): string => basename(path).replace(/\.[^.]+$/, '')

export function importChange(source: TableSource, before: Cohort | undefined): Change {
  const { replaceEdits = false } = source
  const name = contentKey('table-name/1', nameOf(source))
  const known = new Set(before?.patients.flatMap(({ exams }) => exams.map(({ id }) => id)))
  const isNewExam = (examId: number): boolean => !known.has(examId)
  return { origin: 'import', source: name, reason: '', replaceEdits, isNewExam }
}

/**
 * A plan's clinical cells as facts. A category is spelled as the cohort's other patients have it.
 */
export function factsOf(plan: ImportPlan, owners: readonly Owner[], before?: Cohort): Fact[] {
  const listed = new Set(plan.rows.map(({ patient }) => patient))
  const others = before?.patients.filter(({ code }) => !listed.has(code)) ?? []
  const names = new Map(before?.variables.map(({ name }) => [name.toLowerCase(), name]))
  const spellings = plan.variables.map(({ name }) =>
    spellingsInUse(others, names.get(name.toLowerCase()) ?? name),
  )
  return plan.rows.flatMap(({ values, survival }, row): Fact[] => [
    ...plan.variables.map(({ name }, place): Fact => ({
      ...owners[row],
      kind: 'variable',
      name,
      value: spellings[place](values[place]),
    })),
    ...plan.endpoints.map((name, place): Fact => ({
      ...owners[row],
      kind: 'survival',
      name,
      value: survival[place],
    })),
    ...plan.emptyNames.map((name): Fact => ({
      ...owners[row],
      kind: 'variable',
      name,
      value: null,
    })),
  ])
}

export function featureTableOf(
  { featureNames, rows }: ImportPlan,
  owners: readonly Owner[],
  source: TableSource,
): ImportedTable {
  return {
    name: nameOf(source),
    listKey: contentKey('feature-names/1', featureNames),
    featureNames,
    rows:
      featureNames.length > 0
        ? rows.map(({ features }, row) => ({ ...owners[row], values: features }))
        : [],
  }
}

/**
 * Stores a plan whose volumes are already in the workspace. Returns the ids of the exams that
 * received images. Call it in a transaction.
 */
export async function commitPlan(
  db: Db,
  cohort: CohortName,
  plan: NamedPlan,
  source: TableSource,
  before: Cohort | undefined,
): Promise<Set<number>> {
  const cohortId = owningCohortId(cohort)
  const patientIds = await addPatients(db, cohort, [...plan.examOrder.keys()])
  const examIds = new Map<string, ReadonlyMap<string, number>>()
  for (const [code, names] of plan.examOrder)
    examIds.set(code, await saveExams(db, patientIds.get(code) ?? 0, names))

  const imported = await lastImportedMasks(db, cohortId)
  const imaged = new Set<number>()
  const owners: Owner[] = []
  for (const row of plan.rows) {
    const examId = examIds.get(row.patient)?.get(examOf(row) ?? '') ?? 0
    const patientId = patientIds.get(row.patient) ?? 0
    owners.push({ patientId, examId: row.exam === null ? null : examId })
    if (!row.images) continue
    imaged.add(examId)
    for (const scan of row.images.scans) await saveScan(db, examId, scan)
    for (const mask of row.images.segmentations)
      if (isNewMask(imported, examId, mask)) await addSegmentation(db, examId, mask, 'import')
    for (const entry of row.images.cacheEntries) await insertDerived(db, { ...entry, examId })
  }

  await addVariables(db, cohortId, plan.variables)
  await applyFacts(db, cohortId, factsOf(plan, owners, before), importChange(source, before))
  await retypeVariables(db, cohortId, plan.variables)
  await saveImportedTable(db, featureTableOf(plan, owners, source))
  return imaged
}

/** A plan whose exams have their final names in the cohort. */
export interface NamedPlan extends ImportPlan<ReadRow> {
  /** Each patient's exams, stored and new, earliest first. */
  readonly examOrder: ReadonlyMap<string, readonly string[]>
}
