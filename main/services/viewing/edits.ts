import { randomBytes } from 'node:crypto'
import type { SegmentationSummary, StoredSegmentation } from '../../contract/cohort'
import { InputError } from '../../contract/errors'
import type { Draft } from '../../contract/viewing'
import { batches } from '../../store/queries/batches'
import { findDerived, saveDerived } from '../../store/queries/derived'
import { addSegmentation, segmentationVersions } from '../../store/queries/segmentations'
import type { Db } from '../../store/tables'
import type { Workspace } from '../../store/workspace'
import { contentKey } from '../content-key'
import type { Context } from '../context'
import { remove } from '../workspace/files'
import type { Handler, InputOf } from './handler'

export const draftKey = (examId: number): string => contentKey('viewing.draft/1', examId)

/** The key that each exam's draft has, or would have. */
export async function draftKeysIn(db: Db): Promise<Set<string>> {
  const exams = await db.selectFrom('exams').select('id').execute()
  return new Set(exams.map(({ id }) => draftKey(id)))
}

export function findDraft(workspace: Workspace, examId: number): Promise<Draft | undefined> {
  return findDerived<Draft>(workspace, draftKey(examId))
}

/** Changes the labels of every tumour draft of a cohort. `cohortId` must not be a subset's id. */
export async function relabelDrafts(
  db: Db,
  cohortId: number,
  change: (label: Draft['labels'][number]) => Draft['labels'][number],
): Promise<void> {
  const exams = await db
    .selectFrom('exams')
    .innerJoin('patients', 'patients.id', 'patientId')
    .select('exams.id')
    .where('cohortId', '=', cohortId)
    .execute()
  for (const keys of batches(exams.map(({ id }) => draftKey(id)))) {
    const rows = await db.selectFrom('derived').selectAll().where('key', 'in', keys).execute()
    for (const { key, result: text } of rows) {
      const draft = JSON.parse(text) as Draft
      if (draft.kind !== 'tumour') continue
      const result = JSON.stringify({ ...draft, labels: draft.labels.map(change) })
      await db.updateTable('derived').set({ result }).where('key', '=', key).execute()
    }
  }
}

export async function discardDraft(workspace: Workspace, examId: number): Promise<void> {
  const draft = await findDraft(workspace, examId)
  await workspace.transaction((db) =>
    db.deleteFrom('derived').where('key', '=', draftKey(examId)).execute(),
  )
  if (draft) await remove(workspace.volumePath(draft.key))
}

/**
 * The earlier draft is deleted only after the new draft is committed, so a crash leaves one of them
 * intact.
 */
async function writeDraft(
  context: Context,
  { examId, header, packed }: InputOf<'viewing.saveDraft'>,
): Promise<{ path: string; labels: SegmentationSummary['labels'] }> {
  const workspace = context.workspace()
  const key = randomBytes(16).toString('hex')
  const path = workspace.volumePath(key)
  const labels = await context.run('viewing.writeLabels', { packed, labels: header.labels, path })
  const earlier = await findDraft(workspace, examId)
  const result: Draft = { ...header, key, savedAt: new Date().toISOString() }
  await saveDerived(workspace, { key: draftKey(examId), examId, result, volumeKeys: [key] })
  if (earlier) await remove(workspace.volumePath(earlier.key))
  return { path, labels }
}

export const saveDraft: Handler<'viewing.saveDraft'> = async (context, edit) => {
  await writeDraft(context, edit)
}

/**
 * Whether a new mask equals an earlier version: the same labels on the same voxels, ignoring
 * cropping.
 */
async function isSameMask(
  context: Context,
  earlier: StoredSegmentation,
  next: Pick<StoredSegmentation, 'key' | 'summary'>,
): Promise<boolean> {
  const [before, after] = [earlier, next].map(({ summary }) =>
    summary.labels
      .filter(({ voxelCount }) => voxelCount > 0)
      .toSorted((a, b) => a.name.localeCompare(b.name)),
  )
  const factsOf = (labels: SegmentationSummary['labels'], { summary }: typeof next): string =>
    JSON.stringify([
      labels.map(({ name, voxelCount }) => [name, voxelCount]),
      summary.mirrorShiftMm,
    ])
  if (factsOf(before, earlier) !== factsOf(after, next)) return false
  const agreements = await context.run('masks.compare', {
    masks: [earlier, next].map(({ key }) => ({ path: context.workspace().volumePath(key) })),
    regions: before.map((label, n) => [[label], [after[n]]]),
  })
  return agreements.every(({ dice }) => dice === 1)
}

export const saveVersion: Handler<'viewing.saveVersion'> = async (context, edit) => {
  const workspace = context.workspace()
  const { kind, reader: typed, sequence, mirrorShiftMm, segmenter } = edit.header
  const { path, labels } = await writeDraft(context, edit)
  if (labels.every(({ voxelCount }) => voxelCount === 0)) {
    throw new InputError('The mask is empty. Draw something, or discard the edits.')
  }
  const { key, grid } = await context.run('imaging.storeSegmentation', {
    sourcePath: path,
    volumesPath: workspace.volumesPath,
  })
  const summary = { grid, labels, mirrorShiftMm, segmenter }
  const versions = await segmentationVersions(workspace.db, edit.examId)
  // "ab" typed for "AB" is the same reader, and not a second one.
  const reader =
    versions.find((version) => version.reader.toLowerCase() === typed.toLowerCase())?.reader ??
    typed
  const latest = versions.findLast((version) => version.kind === kind && version.reader === reader)
  const next = { kind, reader, sequence, key, summary }
  const version =
    latest && (await isSameMask(context, latest, next))
      ? latest
      : await workspace.transaction((db) => addSegmentation(db, edit.examId, next, 'edit'))
  await discardDraft(workspace, edit.examId)
  return { ...version, isNew: version !== latest }
}
