import { type Cohort, defaultExamName, isPseudonym } from '../../contract/cohort'
import { InputError, MachineFault } from '../../contract/errors'
import { groupBy } from '../../contract/group-by'
import type { PlanRequest } from '../../contract/jobs/tables'
import { about, joinMessages } from '../../contract/messages'
import type {
  ImportResult,
  PlannedRow,
  TableImport,
  TablePreview,
} from '../../contract/table-import'
import { findCohort, homeOf, requireCohort } from '../../store/queries/cohorts'
import { insertDerived } from '../../store/queries/derived'
import { commitExams, patientIdsOf } from '../../store/queries/exams'
import { readCohort } from '../../store/queries/load-cohort'
import type { Context } from '../context'
import { eachCase } from '../each-case'
import { requireWritable } from '../workspace/opening'
import { commitPlan } from './commit-plan'
import { variableOf } from './edits'
import { keptCellsNote } from './kept-cells'
import { noteUnnamedLabels } from './labels'
import { nameImportedLabels } from './name-labels'
import { leavingNoStrays, type StoredExam, storeImages } from './store-images'
import { withCohortVisitNames } from './visit-names'

/** A preview needs no workspace: without one, no id is known. */
export async function planRequest(context: Context, settings: TableImport): Promise<PlanRequest> {
  const db = context.session.workspace?.db
  const cohort = db && (await findCohort(db, settings.cohort))
  if (!db || !cohort) return { settings, known: [] }
  if (settings.keyPath !== undefined) {
    if (settings.unmatched === 'add')
      throw new InputError(
        'A table joined by a key cannot add patients, since they would have no pseudonym.',
      )
    const codes = await patientIdsOf(db, cohort)
    const key = new Map(
      (await context.run('imaging.readKey', { path: settings.keyPath })).map(([id, code]) => [
        code,
        id,
      ]),
    )
    return { settings, known: [...codes.keys()].map((code) => [key.get(code) ?? code, code]) }
  }
  if (settings.matchOn === undefined) {
    return {
      settings,
      known: [...(await patientIdsOf(db, cohort)).keys()].map((code) => [code, code]),
    }
  }
  const home = await readCohort(db, await requireCohort(db, homeOf(cohort)))
  const { name } = variableOf(home, settings.matchOn)
  const holders = groupBy(
    home.patients.filter(({ variables }) => variables.has(name)),
    ({ variables }) => String(variables.get(name)),
  )
  const known = [...holders].map(([id, patients]): [string, string] => {
    if (patients.length === 1) return [id, patients[0].code]
    throw new InputError(
      `${patients[0].code} and ${patients[1].code} have the same ${name}, so the table cannot be joined on it.`,
    )
  })
  return { settings, known }
}

function refuseOpenChoices(
  { path, endpoints, keyPath }: TableImport,
  preview: TablePreview,
  rowCount: number,
): void {
  const questions = endpoints ? preview.endpoints.flatMap((endpoint) => endpoint.questions) : []
  if (questions.length > 0) throw new InputError(about(path, joinMessages(questions)))
  if (rowCount > 0) return
  const { unmatched, absent } = preview.join
  const examples =
    keyPath === undefined && unmatched.length > 0 && absent.length > 0 && !absent.some(isPseudonym)
      ? ` The table has "${unmatched[0]}" where the cohort has "${absent[0]}".`
      : ''
  throw new InputError(
    `${path}: no id matches a patient of the cohort.${examples} Choose the ids with --id, --match-on or --key, add the patients with --unmatched add, or name a new cohort.`,
  )
}

/** No date is stored, so "day 0" is the same visit again only in a table that lists them all. */
function refuseShiftedDays(
  { path }: TableImport,
  { patients }: Cohort,
  rows: readonly PlannedRow[],
  replacedScans: number,
): void {
  const listed = groupBy(rows, ({ patient }) => patient)
  const partial = patients.find(({ code, exams }) =>
    exams.some(
      ({ name }) => /^day \d+$/.test(name) && listed.get(code)?.every(({ exam }) => exam !== name),
    ),
  )
  if (!partial && replacedScans === 0) return
  throw new InputError(
    `${path} names exams by date, and ${partial ? `lacks a visit that ${partial.code} has in the cohort` : 'would replace scans in the cohort'}. Gyrus keeps only the days since a patient's first listed visit, so it cannot match these. List every visit, or name the exams as the cohort does ("day 0").`,
  )
}

const subjectOf = ({ patient, exam }: PlannedRow): string =>
  exam === null ? patient : `${patient}, ${exam}`

/**
 * Imports a manifest, a clinical table or a feature table in one transaction. An exam whose files
 * cannot be read is listed and left out.
 */
export async function importTable(
  context: Context,
  settings: TableImport,
  only?: 'manifest',
): Promise<ImportResult> {
  const workspace = requireWritable(context)
  const { preview, plan: written } = await context.run(
    'tables.plan',
    await planRequest(context, settings),
  )
  if (only && preview.kind !== only) {
    throw new InputError(
      `${settings.path} names no images. A manifest has a "patient" column, a column of paths for each sequence, and "mask".`,
    )
  }
  refuseOpenChoices(settings, preview, written.rows.length)
  preview.notes.forEach(context.note)
  const known =
    written.rows.some(({ exam }) => exam !== null) &&
    (await findCohort(workspace.db, settings.cohort))
  const plan = known
    ? {
        ...written,
        rows: withCohortVisitNames(
          written.rows,
          await readCohort(workspace.db, await requireCohort(workspace.db, homeOf(known))),
        ),
      }
    : written

  return leavingNoStrays(context, async (made) => {
    const withImages = plan.rows.filter(({ scans, masks }) => scans.length + masks.length > 0)
    const results = await eachCase(context, 'Copying images', withImages, subjectOf, (row) =>
      storeImages(context, row, settings.labels, made),
    )
    const failures = results.flatMap(({ failure }) => failure ?? [])
    const stored = new Map(
      results.flatMap(({ case: row, value }) => (value ? [[row, value] as const] : [])),
    )
    const interrupted = results.filter((result) => result.interrupted).length
    if (failures.length > 0 && stored.size === 0) {
      throw new (interrupted > 0 ? MachineFault : InputError)(
        `${settings.path}: no exam could be read, so nothing was imported. ${failures[0].message}`,
      )
    }
    const failed = new Set(results.filter(({ failure }) => failure).map((result) => result.case))
    // A visit with no images keeps its place, or a later one would pass for the patient's first.
    const imaged = new Set([...stored.keys()].map(({ patient }) => patient))
    const keepsPlace = ({ patient, exam }: PlannedRow): boolean =>
      exam !== null && imaged.has(patient)
    const rows = plan.rows.filter((row) => !failed.has(row) || keepsPlace(row))
    const exams = rows
      .filter((row) => stored.has(row) || keepsPlace(row))
      .map(
        (row): StoredExam =>
          stored.get(row) ?? {
            patient: row.patient,
            exam: row.exam ?? undefined,
            scans: [],
            segmentations: [],
            receipts: [],
          },
      )

    const { cohort, keptEdits, changes } = await workspace.transaction(async (db) => {
      const { cohort, changes: images, examIds } = await commitExams(db, settings.cohort, exams)
      for (const [place, { receipts }] of exams.entries()) {
        for (const receipt of receipts)
          await insertDerived(db, { ...receipt, examId: examIds[place] })
      }
      const renamedSegmentations = settings.labels
        ? await nameImportedLabels(db, cohort, settings.labels, new Set(examIds))
        : 0
      const {
        keptEdits,
        patients,
        exams: visits,
        ...clinical
      } = await commitPlan(db, cohort, { ...plan, rows }, settings)
      if (plan.examsByDate)
        refuseShiftedDays(settings, await readCohort(db, cohort), rows, images.replacedScans)
      context.signal.throwIfAborted()
      return {
        cohort,
        keptEdits,
        changes: {
          ...images,
          ...clinical,
          renamedSegmentations,
          patients: images.patients + patients,
          exams: images.exams + visits,
        },
      }
    })
    if (changes.segmentations > 0) await noteUnnamedLabels(context, cohort)
    if (changes.replacedScans > 0)
      context.note(
        `Scans that replaced another image of the same sequence: ${changes.replacedScans}.`,
      )
    if (changes.replacedValues > 0)
      context.note(
        `Values that replaced another, which stays in the history: ${changes.replacedValues}.`,
      )
    if (keptEdits > 0)
      context.note(
        `Values edited by hand that were kept, though the table differs (see --replace-edits): ${keptEdits}.`,
      )
    // Only a patient who was there before can hold more than the table gave.
    const kept =
      changes.patients < new Set(rows.map(({ patient }) => patient)).size &&
      keptCellsNote(await readCohort(workspace.db, cohort), { ...plan, rows })
    if (kept) context.note(kept)
    // Or a run that began with this import would go on without those patients.
    if (interrupted > 0)
      throw new MachineFault(
        `A fault of the machine stopped ${interrupted} of the exams. The others are imported: mend the cause and import again.`,
      )
    return {
      cohort,
      preview,
      patients: [...new Set(rows.map(({ patient }) => patient))],
      exams: exams.map(({ patient, exam = defaultExamName }) => ({ patient, exam })),
      changes,
      failures,
    }
  })
}
