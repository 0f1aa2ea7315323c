import type { FolderImport } from '../../contract/api/imaging'
import { InputError } from '../../contract/errors'
import { tumourMask } from '../../contract/folder'
import type {
  ImportEffects,
  ImportResult,
  PlannedImage,
  PlannedRow,
  StatedPeople,
} from '../../contract/import'
import { message, type Note } from '../../contract/messages'
import { findPeople } from '../../rules/people'
import type { CaseFailure } from '../../contract/tasks'
import type { Context } from '../context'
import type { PlannedExam, Recognised } from '../imaging/plan-folder'
import { folderNotes, forgetFolderScan, loadPlan } from '../imaging/preview-folder'
import { isMask } from '../imaging/recognise'
import { examName, hasImages } from './exam-names'
import { assignCodes } from './pseudonyms'
import {
  type CohortBefore,
  type PlannedImport,
  previewImport,
  readCohortBefore,
  runImport,
} from './run-import'

/**
 * Names an image in messages. Its path and description are not used, since they may contain a
 * patient's name.
 */
function imageLabel({ sequence, image }: Recognised): string {
  return `${sequence}${image.seriesNumber ? ` (series ${image.seriesNumber})` : ''}`
}

function plannedImage(recognised: Recognised): PlannedImage {
  return {
    path: recognised.image.path,
    dicom: recognised.image.dicom,
    shownAs: imageLabel(recognised),
  }
}

function plannedRow(patient: string, { exam, cells }: PlannedExam): PlannedRow {
  const taken = cells.flatMap((cell) => cell.taken)
  return {
    patient,
    exam: exam.name,
    found: exam,
    values: [],
    survival: [],
    features: new Float64Array(0),
    scans: taken
      .filter(({ sequence }) => !isMask(sequence))
      .map((recognised) => ({ ...plannedImage(recognised), sequence: recognised.sequence ?? '' })),
    masks: taken
      .filter(({ sequence }) => isMask(sequence))
      .map((recognised) => ({
        ...plannedImage(recognised),
        kind: recognised.sequence === tumourMask ? 'tumour' : 'brain',
        reader: recognised.reader,
        sequence:
          taken.find(({ image }) => image.id === recognised.image.drawnOn)?.sequence ?? undefined,
        grid: recognised.image.grid ?? undefined,
      })),
  }
}

/** Whether an exam has an image to import, or an MR scan that still needs the user's decision. */
function isVisit({ cells }: PlannedExam): boolean {
  return cells.some(
    ({ sequence, candidates, taken }) =>
      taken.length > 0 ||
      (!isMask(sequence) && candidates.some(({ image }) => (image.tags.Modality ?? 'MR') === 'MR')),
  )
}

function damageIn(patient: string, exams: readonly PlannedExam[]): CaseFailure[] {
  return exams.flatMap(({ exam, cells }, position) =>
    cells
      .filter(({ state }) => state === 'damaged')
      .map(({ candidates }) => {
        const damaged = candidates.find(({ image }) => image.problem) ?? candidates[0]
        const subject = `${patient}, ${exam.name ?? examName(position)}`
        return { subject, message: `${imageLabel(damaged)}: ${damaged.image.problem}` }
      }),
  )
}

/**
 * Records which patients are one person. Ids such as `S1_11` and `S1_21` show this, but their
 * pseudonyms will not.
 */
function peopleOfPseudonyms(codes: ReadonlyMap<string, string>): StatedPeople {
  const { people } = findPeople({ ids: [...codes.keys()] })
  return {
    people: [...codes.values()].map((code, place) => [code, people[place]]),
    isSecret: true,
    isFinal: false,
  }
}

/** Plans the import of the images that the preview shows as ready. */
async function planFolderImport(
  context: Context,
  settings: FolderImport,
  before: CohortBefore,
): Promise<PlannedImport & { gridNotes: Note[]; notes: Note[] }> {
  const folder = await loadPlan(context, settings)
  const identities = await assignCodes(context, folder.patients, before)
  const patients = folder.patients.map(({ id, exams }) => ({
    code: identities.codes.get(id) ?? id,
    exams,
  }))
  const visits = patients.flatMap(({ code, exams }) =>
    exams.filter(isVisit).map((exam) => plannedRow(code, exam)),
  )
  const lacksScan = ({ patient, scans, masks }: PlannedRow): boolean =>
    !before.codes.has(patient) && scans.length === 0 && masks.length > 0
  const rows = visits.map((row) => (lacksScan(row) ? { ...row, masks: [] } : row))
  const scanless = visits.filter(lacksScan).length
  const hidden = folder.patients.filter(({ id }) => identities.codes.get(id) !== id).length
  const notes = [
    scanless > 0 && `Exams left out because they have a mask but no scan: ${scanless}.`,
    hidden > folder.patients.filter(({ getsPseudonym }) => getsPseudonym).length &&
      `Patients who get a pseudonym, as the cohort or the key requires: ${hidden}.`,
    !before.key &&
      identities.newKeyRows.length > 0 &&
      message(
        'With no key, the pseudonyms cannot be traced back or joined to a table. You can also make a key later, by importing again.',
        {
          action: 'Save a key',
          setting: 'keyPath',
        },
      ),
  ].flatMap((note) => note || [])
  const stated =
    hidden > 0
      ? peopleOfPseudonyms(new Map([...(before.key ?? []), ...identities.codes]))
      : undefined
  const noTable = { variables: [], endpoints: [], featureNames: [], emptyNames: [] }
  return {
    plan: { ...noTable, examsByDate: false, rows, stated },
    identities,
    damaged: patients.flatMap(({ code, exams }) => damageIn(code, exams)),
    gridNotes: folderNotes(folder),
    notes,
  }
}

export async function previewFolderImport(
  context: Context,
  settings: FolderImport,
): Promise<ImportEffects & { hiddenIds: string[] }> {
  const before = await readCohortBefore(context, settings)
  const planned = await planFolderImport(context, settings, before)
  const effects = await previewImport(context, settings, before, planned)
  const hiddenIds = [...planned.identities.codes].flatMap(([id, code]) => (code === id ? [] : id))
  return { ...effects, notes: [...planned.notes, ...effects.notes], hiddenIds }
}

export async function importFolder(
  context: Context,
  settings: FolderImport,
): Promise<ImportResult> {
  const { result } = await runImport(context, settings, async (before) => {
    // Forget the folder scan even on failure, since the user may change the folder next.
    const planned = await planFolderImport(context, settings, before).finally(() =>
      forgetFolderScan(context),
    )
    for (const note of [...planned.gridNotes, ...planned.notes]) context.note(note)
    if (!planned.plan.rows.some(hasImages) && planned.damaged.length === 0) {
      throw new InputError('The folder has no image that is ready to import.', {
        action: 'See what it holds',
        setting: 'dryRun',
        value: 'true',
      })
    }
    return planned
  })
  return result
}
