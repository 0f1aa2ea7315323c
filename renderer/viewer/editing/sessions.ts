import type { StoredSegmentation } from '../../../main/contract/cohort'
import type { EditHeader, ViewedExam } from '../../../main/contract/viewing'
import { withCohortValues } from '../../../main/engine/image/cohort-labels'
import { placeSegmentation, sharesVoxels } from '../../../main/engine/image/place'
import {
  type Label,
  type Segmentation,
  type Vec3,
  voxelCount,
} from '../../../main/engine/image/volume'
import { queryClient, refresh } from '../../api/hooks'
import { invoke } from '../../api/invoke'
import { showDone } from '../../components/feedback/toasts'
import { discardDraft, storeEdits, unwrittenSession, writeVersion } from '../drafts'
import { frameScan, shownScan, shownVersion } from '../scene'
import { setView, useView, whileBusy } from '../view'
import { labelsQuery } from '../volumes'
import { type Editor, setEditor, setLabels, startSession, useEditor } from './editor'
import type { Session } from './session'

/**
 * A copy to draw on. A mask that was cropped from a scan is padded to the whole scan, so that it
 * can grow. Any other mask keeps its grid: editing never resamples.
 */
async function copyToEdit({ exam }: ViewedExam, key: string): Promise<Segmentation> {
  const stored = await queryClient.fetchQuery(labelsQuery(key))
  const grids = exam.scans.map(({ summary }) => summary.grid)
  const whole = grids.find(
    (grid) => sharesVoxels(stored.grid, grid) && voxelCount(grid) > voxelCount(stored.grid),
  )
  const placed = whole && placeSegmentation(stored, whole)
  const { grid, layers } = placed?.notes.length === 0 ? placed.segmentation : stored
  return { grid, layers: layers.map((layer) => layer.slice()), labels: [] }
}

/**
 * Converts a tumour mask to its cohort's label values, and adds all the cohort's labels as choices.
 */
function withCohortLabels({ cohort }: ViewedExam, drawn: Segmentation): Segmentation {
  const { grid, layers, labels: held } = withCohortValues(drawn, cohort.labels)
  const absent = cohort.labels.filter((entry) => held.every(({ value }) => value !== entry.value))
  const labels = [
    ...held,
    ...absent.map(({ value, name, colour }) => ({ value, name, colour, layer: 0 })),
  ]
  const isWide = labels.some(({ value }) => value > 255)
  return {
    grid,
    layers: layers.map((layer) =>
      isWide && layer instanceof Uint8Array ? new Uint16Array(layer) : layer,
    ),
    labels: labels.sort((a, b) => a.value - b.value),
  }
}

function begin(
  viewed: ViewedExam,
  { labels, ...header }: EditHeader,
  voxels: Segmentation,
  start?: Partial<Editor>,
): void {
  // The user may have moved on to another patient while this one's mask was loading.
  if (useView.getState().examId !== viewed.exam.id) return
  const drawn = { ...voxels, labels }
  const segmentation = header.kind === 'tumour' ? withCohortLabels(viewed, drawn) : drawn
  startSession({ examId: viewed.exam.id, header, segmentation }, start)
  setView({ tab: 'segment', overlays: null, comparison: null, labelsShown: true, hiddenLabels: [] })
}

export function hasDraft({ exam, draft }: ViewedExam): boolean {
  return Boolean(unwrittenSession(exam.id) ?? draft)
}

export async function resumeDraft(viewed: ViewedExam): Promise<void> {
  const unwritten = unwrittenSession(viewed.exam.id)
  if (unwritten) {
    const { header, segmentation } = unwritten
    return begin(viewed, { ...header, labels: segmentation.labels }, segmentation, {
      unsaved: true,
    })
  }
  const { draft } = viewed
  if (!draft) return
  const start = { unsaved: true, restoredFrom: draft.savedAt }
  begin(viewed, draft, await copyToEdit(viewed, draft.key), start)
}

/** Starts an empty segmentation on the reference, with which the other scans are aligned. */
export function startEmptyMask(viewed: ViewedExam, reader: string): void {
  const { sequence, summary } = frameScan(viewed)
  const known = viewed.exam.segmentations.at(0)?.summary.labels
  const first = viewed.cohort.labels.length > 0 ? [] : [{ value: 1, name: 'tumour', layer: 0 }]
  const labels = known?.length ? known : first
  const length = 1 + labels.reduce((last, { layer }) => Math.max(last, layer), 0)
  const layers = Array.from({ length }, () => new Uint8Array(voxelCount(summary.grid)))
  begin(
    viewed,
    { kind: 'tumour', reader, sequence, labels },
    { grid: summary.grid, layers, labels },
  )
}

export async function editShown(viewed: ViewedExam): Promise<void> {
  const version = shownVersion(viewed, useView.getState())
  if (!version) return startEmptyMask(viewed, '')
  const { kind, reader, sequence, summary, key } = version
  const { labels, mirrorShiftMm, segmenter } = summary
  const header = { kind, reader, sequence, labels, mirrorShiftMm, segmenter }
  begin(viewed, header, await copyToEdit(viewed, key))
}

/** Starts from the last corrected brain mask, or else from the one that a study would find. */
export async function editBrain(viewed: ViewedExam): Promise<void> {
  const { id: examId, brainMask } = viewed.exam
  if (brainMask) {
    setView({ segmentationId: brainMask.id })
    return editShown(viewed)
  }
  const { sequence } = shownScan(viewed, useView.getState())
  const { brainKey, reference } = await invoke('viewing.prepare', {
    examId,
    sequences: [sequence],
    preprocessing: { reference: sequence },
    brain: true,
  })
  const labels = [{ value: 1, name: 'brain', layer: 0, colour: '#56b4e9' }]
  const header = { kind: 'brain', reader: '', sequence: reference, labels } as const
  begin(viewed, header, await copyToEdit(viewed, String(brainKey)))
}

/**
 * Renames a label for the whole cohort. A label that is new in this session is renamed only here.
 */
export async function renameLabel(
  { cohort }: ViewedExam,
  { value }: Label,
  name: string,
): Promise<void> {
  const isListed = cohort.labels.some((entry) => entry.value === value)
  if (isListed) {
    await storeEdits()
    await invoke('cohorts.nameLabels', { cohort: cohort.id, naming: { [value]: name } })
  }
  const { session, unsaved } = useEditor.getState()
  if (!session) return
  const labels = session.segmentation.labels.map((label) =>
    label.value === value ? { ...label, name } : label,
  )
  if (unsaved || !isListed) setLabels(session, labels, value)
  else setEditor({ session: { ...session, segmentation: { ...session.segmentation, labels } } })
}

export function endSession(): void {
  startSession(null)
  setView({ tool: 'cursor', sketch: null })
}

/** Saves the mask as a version. The session stays open, with its tool and undo history. */
export async function saveVersion(session: Session, reader = session.header.reader): Promise<void> {
  const before = useEditor.getState()
  const header = { ...session.header, reader }
  const saved = await whileBusy('Saving', () => writeVersion({ ...session, header }))
  await refresh()
  showDone(
    !saved.isNew
      ? `The mask is the same as version ${saved.version}, so no version was added.`
      : saved.version > 1
        ? `Saved as version ${saved.version}. Whatever used the earlier one is now out of date.`
        : 'Saved as version 1.',
  )
  if (useView.getState().examId !== session.examId) return
  setView({ segmentationId: saved.id })
  const now = useEditor.getState()
  // Anything drawn during the save is still unsaved.
  if (now.session !== session || now.revision !== before.revision) return
  setEditor({ unsaved: false, restoredFrom: null, session: { ...session, header } })
}

export async function discardEdits(examId: number): Promise<void> {
  endSession()
  await discardDraft(examId)
}

/** Saves a version again, with a shift that studies apply to any mirrored region. */
export async function saveMirrorShift(
  examId: number,
  version: StoredSegmentation,
  mirrorShiftMm: Vec3,
): Promise<void> {
  const stored = await queryClient.fetchQuery(labelsQuery(version.key))
  await saveVersion({
    examId,
    header: { ...version, mirrorShiftMm, segmenter: version.summary.segmenter },
    segmentation: { ...stored, labels: version.summary.labels },
  })
}
