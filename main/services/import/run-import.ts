import pLimit, { type LimitFunction } from 'p-limit'
import { InputError, MachineFault } from '../../contract/errors'
import { groupBy } from '../../rules/group-by'
import type {
  ImportEffects,
  ImportPlan,
  ImportResult,
  ImportSettings,
  PlannedRow,
} from '../../contract/import'
import type { Note } from '../../contract/messages'
import type { CaseFailure } from '../../contract/tasks'
import {
  type CohortChoice,
  findOrCreateCohort,
  findCohort,
  owningCohortId,
  pseudonymisationOf,
  requireCohort,
  savePseudonymisation,
} from '../../store/queries/cohorts'
import { readCohort } from '../../store/queries/load-cohort'
import { linkPeople } from '../../store/queries/people'
import type { Db } from '../../store/tables'
import type { Workspace } from '../../store/workspace'
import { noteUnnamedLabels } from '../cohorts/labels'
import { nameImportedLabels } from '../cohorts/name-labels'
import type { Context } from '../context'
import { type CaseResult, eachCase } from '../each-case'
import { requireWritable } from '../workspace/opening'
import { commitPlan, type TableSource } from './commit-plan'
import { type Destination, effectsOf } from './effects'
import { examName, examOf, hasImages, mayOverlap, type ReadRow } from './exam-names'
import { type Identities, type KnownPatients, readKey, useNewCohort } from './pseudonyms'
import { type ReadImages, readImages, removeUncommittedVolumes } from './read-images'

type Settings = ImportSettings & TableSource & { readonly skipDamaged?: boolean }

/** The state of the cohort before the import. */
export interface CohortBefore extends KnownPatients {
  readonly destination: Destination | null
}

/** A folder or a table, made ready to preview or to import. */
export interface PlannedImport {
  /** The plan's patients already have their cohort codes. */
  readonly plan: ImportPlan
  readonly identities: Identities
  /** Images whose headers show that they cannot be read. */
  readonly damaged: readonly CaseFailure[]
}

async function destinationOf(
  db: Db | undefined,
  choice: CohortChoice,
): Promise<Destination | null> {
  const cohort = db && (await findCohort(db, choice))
  if (!db || !cohort) return null
  return { db, cohort: await readCohort(db, await requireCohort(db, owningCohortId(cohort))) }
}

/** A preview works without a workspace: there are then no known patients. */
export async function readCohortBefore(
  context: Context,
  settings: Settings,
): Promise<CohortBefore> {
  const destination = await destinationOf(context.session.workspace?.db, settings.cohort)
  return {
    destination,
    codes: new Set(destination?.cohort.patients.map(({ code }) => code)),
    pseudonymisation:
      destination && (await pseudonymisationOf(destination.db, destination.cohort.id)),
    key: await readKey(context, settings.keyPath),
  }
}

type Readings = readonly CaseResult<PlannedRow, ReadImages>[]

function readRows(
  context: Context,
  stage: string,
  { rows }: ImportPlan,
  wanted: (row: PlannedRow) => boolean,
  read: (row: PlannedRow) => Promise<ReadImages>,
): Promise<Readings> {
  const visits = groupBy(rows, ({ patient }) => patient)
  const subjectOf = (row: PlannedRow): string => {
    const position = visits.get(row.patient)?.indexOf(row) ?? 0
    const exam = row.exam ?? (row.found && examName(position))
    return exam ? `${row.patient}, ${exam}` : row.patient
  }
  return eachCase(context, stage, rows.filter(hasImages).filter(wanted), subjectOf, read)
}

/** Returns a test of whether a row's images may already be stored, or may replace stored images. */
function overlapsWith(destination: Destination | null): (row: PlannedRow) => boolean {
  const exams = new Map(destination?.cohort.patients.map(({ code, exams }) => [code, exams]))
  return (row) => mayOverlap(row, exams.get(row.patient) ?? [])
}

/**
 * Adds the images that were read to the plan. An unreadable visit stays in its patient's list
 * without images, so that the next visit is not taken for the first.
 */
function withReadings(plan: ImportPlan, readings: Readings): ImportPlan<ReadRow> {
  const results = new Map(readings.map((result) => [result.case, result]))
  const isLost = (row: PlannedRow): boolean =>
    Boolean(results.get(row)?.failure ?? (row.found && !hasImages(row)))
  const rows = [...groupBy(plan.rows, ({ patient }) => patient).values()].flatMap((patientRows) => {
    const last = patientRows.findLastIndex((row) => hasImages(row) && !isLost(row))
    return patientRows.flatMap((row, place): ReadRow[] => {
      if (!isLost(row)) return [{ ...row, images: results.get(row)?.value }]
      const keepsPlace = row.exam === null ? row.found && place < last : last >= 0
      return keepsPlace ? [{ ...row, scans: [], masks: [] }] : []
    })
  })
  return { ...plan, rows }
}

/** What an import would add and replace. Only images that the cohort may already have are read. */
export async function previewImport(
  context: Context,
  settings: Settings,
  { destination }: CohortBefore,
  { plan, identities }: PlannedImport,
): Promise<ImportEffects> {
  const readings = await readRows(
    context,
    'Comparing images',
    plan,
    overlapsWith(destination),
    (row) => readImages(context, row, settings),
  )
  const { effects } = await effectsOf(withReadings(plan, readings), settings, destination)
  return { ...effects, questions: [...identities.questions, ...effects.questions] }
}

function requireConfirmation({ yes }: Settings, questions: readonly Note[]): void {
  if (yes || questions.length === 0) return
  throw new InputError({
    cause: 'Nothing was imported, since it would replace scans or might mix up two people.',
    remedies: [
      { ...useNewCohort, action: 'If these are other patients, import into a new cohort' },
      { action: 'If this is what you want, go on', setting: 'yes', value: 'true' },
    ],
    details: questions,
  })
}

function refuseDamage({ skipDamaged }: Settings, count: number): void {
  if (count === 0 || skipDamaged !== false) return
  throw new InputError(`Nothing was imported, since some images cannot be read (${count}).`, {
    action: 'Replace them, or leave them out',
    setting: 'skipDamaged',
    value: 'true',
  })
}

/**
 * Copies the images. Images that may replace stored scans go first, so that the user is asked
 * early.
 */
async function copyImages(
  context: Context,
  settings: Settings,
  { destination }: CohortBefore,
  { plan, identities }: PlannedImport,
  written: Set<string>,
): Promise<Readings> {
  const overlaps = overlapsWith(destination)
  const copy = (row: PlannedRow): Promise<ReadImages> => readImages(context, row, settings, written)
  const first = await readRows(context, 'Comparing images', plan, overlaps, copy)
  if (first.length < plan.rows.filter(hasImages).length) {
    const { effects } = await effectsOf(withReadings(plan, first), settings, destination)
    requireConfirmation(settings, [...identities.questions, ...effects.questions])
  }
  const rest = await readRows(context, 'Copying images', plan, (row) => !overlaps(row), copy)
  const readings = [...first, ...rest]
  const failed = readings.filter(({ failure }) => failure)
  refuseDamage(settings, failed.length)
  if (failed.length > 0 && failed.length === readings.length) {
    throw new (failed.some(({ interrupted }) => interrupted) ? MachineFault : InputError)(
      `No exam could be read, so nothing was imported. ${failed[0].failure?.message}`,
    )
  }
  return readings
}

/** Stores everything in one transaction. The cohort is read again, since it may have changed. */
async function commit(
  context: Context,
  db: Db,
  settings: Settings,
  read: ImportPlan<ReadRow>,
  { newKeyRows, remember, questions }: Identities,
  written: ReadonlySet<string>,
): Promise<Omit<ImportResult, 'failures'> & Pick<ImportEffects, 'notes'>> {
  const destination = await destinationOf(db, settings.cohort)
  const { plan, effects } = await effectsOf(read, settings, destination)
  requireConfirmation(settings, [...questions, ...effects.questions])
  const cohort = await findOrCreateCohort(db, settings.cohort)
  const examIds = await commitPlan(db, cohort, plan, settings, destination?.cohort)
  const { labels, keyPath } = settings
  const renamedSegmentations = labels ? await nameImportedLabels(db, cohort, labels, examIds) : 0
  const patients = [...plan.examOrder.keys()]
  const held = new Set(destination?.cohort.patients.map(({ code }) => code))
  const fresh = new Set(patients.filter((code) => !held.has(code)))
  const peopleNotes = await linkPeople(db, owningCohortId(cohort), fresh, plan.stated)
  await savePseudonymisation(db, owningCohortId(cohort), await remember(patients))
  context.signal.throwIfAborted()
  // Write the key before the commit, so that no pseudonym is ever stored without it.
  if (keyPath && newKeyRows.length > 0)
    await context.run('imaging.extendKey', { path: keyPath, rows: newKeyRows })

  const heldKeys = (destination?.cohort.patients ?? [])
    .flatMap(({ exams }) => exams)
    .flatMap(({ scans, segmentations, brainMask }) =>
      [scans, segmentations, brainMask ?? []].flat(),
    )
  const restoredImages = new Set(heldKeys.map(({ key }) => key).filter((key) => written.has(key)))
  const imaged = new Set(plan.rows.filter(hasImages).map(({ patient }) => patient))
  const exams = plan.rows.flatMap((row) => {
    const exam = examOf(row)
    return exam !== null && imaged.has(row.patient) ? { patient: row.patient, exam } : []
  })
  const changes = { ...effects.changes, renamedSegmentations, restoredImages: restoredImages.size }
  return { cohort, patients, exams, changes, notes: [...effects.notes, ...peopleNotes] }
}

const queues = new WeakMap<Workspace, LimitFunction>()

/**
 * Imports a folder or a table, as planned by `prepare`. Imports run one at a time: two at once
 * would both find the same patients to be new, and give each two pseudonyms.
 */
export function runImport<Planned extends PlannedImport>(
  context: Context,
  settings: Settings,
  prepare: (before: CohortBefore) => Promise<Planned>,
): Promise<{ planned: Planned; result: ImportResult }> {
  const workspace = requireWritable(context)
  const queue = queues.get(workspace) ?? pLimit(1)
  queues.set(workspace, queue)
  return queue(async () => {
    const before = await readCohortBefore(context, settings)
    const planned = await prepare(before)
    for (const { subject, message } of planned.damaged) context.fail(subject, message)
    refuseDamage(settings, planned.damaged.length)
    const written = new Set<string>()
    try {
      const readings = await copyImages(context, settings, before, planned, written)
      const read = withReadings(planned.plan, readings)
      const { notes, ...result } = await workspace.transaction((db) =>
        commit(context, db, settings, read, planned.identities, written),
      )
      notes.forEach(context.note)
      if (result.changes.segmentations > 0) await noteUnnamedLabels(context, result.cohort)
      // Fail the import after a machine fault. Otherwise a run that began with it would continue
      // without those patients.
      const interrupted = readings.filter((reading) => reading.interrupted).length
      if (interrupted > 0) {
        throw new MachineFault(
          `A fault of the machine stopped ${interrupted} of the exams. The others are imported: fix the cause and import again.`,
        )
      }
      const failures = [...planned.damaged, ...readings.flatMap(({ failure }) => failure ?? [])]
      return { planned, result: { ...result, failures } }
    } finally {
      await removeUncommittedVolumes(context, written)
    }
  })
}
