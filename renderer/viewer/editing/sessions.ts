import type { StoredSegmentation } from '../../../main/contract/cohort'
import type { EditHeader, ViewedExam } from '../../../main/contract/viewing'
import { placeSegmentation, sharesVoxels } from '../../../main/engine/image/place'
import { type Segmentation, type Vec3, voxelCount } from '../../../main/engine/image/volume'
import { queryClient, refresh } from '../../api/hooks'
import { invoke } from '../../api/invoke'
import { showDone } from '../../components/toasts'
import { discardDraft, unwrittenSession, writeVersion } from '../drafts'
import { shownScan, shownVersion } from '../scene'
import { setView, useView } from '../view'
import { labelsQuery } from '../volumes'
import { type Editor, type Session, startSession, useEditor } from './editor'

/**
 * A copy to draw on. A mask that was cropped from a scan is put back on the whole scan, so that it
 * can grow. Any other keeps its own grid: editing never resamples.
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

function begin(
  viewed: ViewedExam,
  { labels, ...header }: EditHeader,
  voxels: Segmentation,
  start?: Partial<Editor>,
): void {
  // The user may have moved on to another patient while this one's mask was loading.
  if (useView.getState().examId !== viewed.exam.id) return
  startSession({ examId: viewed.exam.id, header, segmentation: { ...voxels, labels } }, start)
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

/** Starts an empty segmentation on the scan that is shown. */
export function startAfresh(viewed: ViewedExam, reader: string): void {
  const { sequence, summary } = shownScan(viewed, useView.getState())
  const known = viewed.exam.segmentations.at(0)?.summary.labels
  const labels = known ?? [{ value: 1, name: 'tumour', layer: 0 }]
  const Layer = labels.some(({ value }) => value > 255) ? Uint16Array : Uint8Array
  const length = 1 + labels.reduce((last, { layer }) => Math.max(last, layer), 0)
  const layers = Array.from({ length }, () => new Layer(voxelCount(summary.grid)))
  begin(
    viewed,
    { kind: 'tumour', reader, sequence, labels },
    { grid: summary.grid, layers, labels },
  )
}

export async function editShown(viewed: ViewedExam): Promise<void> {
  const version = shownVersion(viewed, useView.getState())
  if (!version) return startAfresh(viewed, '')
  const { kind, reader, sequence, summary, key } = version
  const { labels, mirrorShiftMm } = summary
  begin(viewed, { kind, reader, sequence, labels, mirrorShiftMm }, await copyToEdit(viewed, key))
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

export function endSession(): void {
  startSession(null)
  setView({ tool: 'cursor', sketch: null })
}

export async function saveVersion(session: Session, reader = session.header.reader): Promise<void> {
  const before = useEditor.getState()
  const { id, version } = await writeVersion({ ...session, header: { ...session.header, reader } })
  await refresh()
  showDone(
    version > 1
      ? `Saved as version ${version}. Whatever used the earlier one is now out of date.`
      : 'Saved as version 1.',
  )
  const now = useEditor.getState()
  // Whatever was drawn during the save is in no version yet, so its session goes on.
  const drawnSince = now.revision !== before.revision || now.session !== before.session
  if (useView.getState().examId !== session.examId || drawnSince) return
  endSession()
  setView({ segmentationId: id })
}

export async function discardEdits(examId: number): Promise<void> {
  endSession()
  await discardDraft(examId)
}

/** Saves a version again, with a shift that studies add to any region they mirror. */
export async function saveMirrorShift(
  examId: number,
  version: StoredSegmentation,
  mirrorShiftMm: Vec3,
): Promise<void> {
  const stored = await queryClient.fetchQuery(labelsQuery(version.key))
  await saveVersion({
    examId,
    header: { ...version, mirrorShiftMm },
    segmentation: { ...stored, labels: version.summary.labels },
  })
}
