import type { Cohort, Exam } from '../../contract/cohort'
import { groupBy } from '../../rules/group-by'
import type { ImportEffects, ImportPlan } from '../../contract/import'
import { message, type Note, someOf } from '../../contract/messages'
import { compareFacts } from '../../store/queries/clinical'
import { isNewMask, lastImportedMasks } from '../../store/queries/exams'
import { subjectOf } from '../../store/queries/facts'
import { compareFeatureRows } from '../../store/queries/imported-features'
import type { Db } from '../../store/tables'
import {
  importChange,
  factsOf,
  featureTableOf,
  type Owner,
  type NamedPlan,
  type TableSource,
} from './commit-plan'
import { examOf, nameExams, orderExams, type ReadRow } from './exam-names'
import { keptCellsNotes } from './kept-cells'
import {
  otherSourceQuestions,
  refuseSecondIdentity,
  refuseShiftedDays,
  replacedScans,
} from './other-source'

/**
 * The cohort that an import goes into, before the import. For a subset, this is its parent cohort.
 */
export interface Destination {
  readonly db: Db
  readonly cohort: Cohort
}

const sum = (counts: readonly number[]): number => counts.reduce((a, b) => a + b, 0)

/**
 * If a scan was defaced in the cohort, importing the original again must not bring the face back.
 * Use the defaced copy.
 */
function keepDefacedScans(row: ReadRow, exams: readonly Exam[]): ReadRow {
  if (!row.images) return row
  const defaced = new Map(
    exams.flatMap(({ scans }) => scans.map((scan) => [scan.summary.defacedFrom, scan])),
  )
  const scans = row.images.scans.map((scan) => {
    const { key, summary } = defaced.get(scan.key) ?? scan
    return { ...scan, key, summary }
  })
  const cacheEntries = row.images.cacheEntries.filter(
    ({ volumeKeys }) => !defaced.has(volumeKeys?.[0]),
  )
  return { ...row, images: { ...row.images, scans, cacheEntries } }
}

function orderNotes(open: readonly { patient: string; pair: readonly string[] }[]): Note[] {
  if (open.length === 0) return []
  const [{ patient, pair }] = open
  return [
    `The names of some visits do not show which came first, so the order given was kept, with new ones last (patients: ${open.length}). For ${patient}, "${pair[0]}" is before "${pair[1]}".`,
  ]
}

/**
 * Compares a plan with its cohort, and returns what the import would change. Nothing is written.
 */
export async function effectsOf(
  read: ImportPlan<ReadRow>,
  source: TableSource,
  destination: Destination | null,
): Promise<{ plan: NamedPlan; effects: ImportEffects }> {
  const held = new Map(destination?.cohort.patients.map((patient) => [patient.code, patient]))
  const patients = [...groupBy(read.rows, ({ patient }) => patient)].map(([code, patientRows]) => {
    const stored = held.get(code)
    const exams = stored?.exams ?? []
    const rows = nameExams(
      patientRows.map((row) => keepDefacedScans(row, exams)),
      exams,
    )
    const { ordered, open } = orderExams(rows, exams)
    return { code, stored, rows, ordered, open, newExams: ordered.length - exams.length }
  })
  const matches = patients.flatMap(({ stored, rows }) => (stored ? { stored, rows } : []))
  const rows = patients.flatMap((patient) => patient.rows)
  const examOrder = new Map(patients.map(({ code, ordered }) => [code, ordered]))
  const plan = { ...read, rows, examOrder }
  if (destination) refuseSecondIdentity(rows, destination.cohort)
  if (plan.examsByDate) refuseShiftedDays(matches)

  const storedExam = (row: ReadRow): Exam | undefined =>
    held.get(row.patient)?.exams.find(({ name }) => name === examOf(row))
  // Negative numbers stand for the ids that new patients and exams would get.
  const owners = rows.map((row, place): Owner => ({
    patientId: held.get(row.patient)?.id ?? -1 - place,
    examId: row.exam === null ? null : (storedExam(row)?.id ?? -1 - place),
  }))
  const facts = factsOf(plan, owners, destination?.cohort)
  const clinical =
    destination &&
    (await compareFacts(
      destination.db,
      destination.cohort.id,
      facts,
      importChange(source, destination.cohort),
    ))
  const replaced = new Set(clinical?.history.map(({ fact }) => subjectOf(fact)))
  const features = featureTableOf(plan, owners, source)
  const states = destination
    ? await compareFeatureRows(destination.db, features)
    : features.rows.map(() => 'new')
  const imported = destination && (await lastImportedMasks(destination.db, destination.cohort.id))
  const newMasks = rows.map((row) =>
    row.masks.filter((_, place) => {
      const [exam, mask] = [storedExam(row), row.images?.segmentations[place]]
      return !exam || !mask || !imported || isNewMask(imported, exam.id, mask)
    }),
  )
  const newScans = rows.map((row) => {
    const sequences = storedExam(row)?.scans.map(({ sequence }) => sequence) ?? []
    return row.scans.filter(({ sequence }) => !sequences.includes(sequence))
  })
  const changes = {
    patients: patients.length - matches.length,
    exams: sum(patients.map(({ newExams }) => newExams)),
    scans: newScans.flat().length,
    replacedScans: replacedScans(matches).length,
    restoredImages: 0,
    segmentations: newMasks.flat().length,
    renamedSegmentations: 0,
    values: (clinical?.added ?? facts).filter(
      (fact) => fact.value !== null && !replaced.has(subjectOf(fact)),
    ).length,
    replacedValues: clinical?.history.length ?? 0,
    featureRows: states.filter((state) => state === 'new').length,
    replacedFeatureRows: states.filter((state) => state !== 'new' && state !== 'same').length,
  }

  const featureComparisons = states.flatMap((state, place) => {
    const { patient } = rows[place]
    const agrees = state === 'same'
    return agrees || state === 'different'
      ? { patient, column: 'the features', value: patient, agrees }
      : []
  })
  const open = patients.flatMap(({ code, stored, rows: patientRows, open: pair, newExams }) => {
    const isDated = patientRows.every(
      ({ found }) => found && Object.keys(found.visit.dates).length > 0,
    )
    return pair && newExams > 0 && !(isDated && !stored) ? { patient: code, pair } : []
  })
  const undated = patients.filter(
    ({ stored, rows: patientRows }) =>
      stored?.exams.some(({ name }) => patientRows.every(({ exam }) => exam !== name)) &&
      patientRows.some((row) => row.found?.name === null && !storedExam(row)),
  )
  const reordered = matches.filter(({ stored: { code, exams } }) => {
    const kept = examOrder.get(code)?.filter((name) => exams.some((exam) => exam.name === name))
    return exams.some(({ name }, place) => kept?.[place] !== name)
  })
  const notes = [
    ...orderNotes(open),
    undated.length > 0 &&
      `No dates are stored, so new exams that have no name follow each patient's earlier ones (patients: ${undated.length}).`,
    reordered.length > 0 &&
      `Stored visits are put in the order that their names give: ${someOf(reordered.map(({ stored }) => stored.code))}.`,
    clinical?.keptEdits &&
      message(
        `Values edited by hand that are kept, though the table differs: ${clinical.keptEdits}.`,
        {
          action: "Take the table's values",
          setting: 'replaceEdits',
          value: 'true',
        },
      ),
    ...keptCellsNotes(plan, matches, new Set(clinical?.removed.map(subjectOf))),
  ].flatMap((note) => note || [])
  const questions = otherSourceQuestions(plan, matches, featureComparisons)
  return { plan, effects: { changes, questions, notes } }
}
