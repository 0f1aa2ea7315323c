import { rm, stat } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { InputError } from '../../contract/errors'
import { type LabelNaming, nameLabels } from '../../contract/labels'
import type { PlannedRow } from '../../contract/table-import'
import { type DerivedEntry, findDerived } from '../../store/queries/derived'
import type { NewExam } from '../../store/queries/exams'
import { volumesInUse } from '../../store/queries/volumes'
import { contentKey } from '../content-key'
import type { Context } from '../context'
import { namesIn, removeAll } from '../workspace/files'

export interface StoredExam extends NewExam {
  /** What each source file gave, so that one which has not changed is not read again. */
  readonly receipts: readonly Omit<DerivedEntry<unknown>, 'examId'>[]
}

/** Formats whose voxels are all in the one file, so that its times and size vouch for them. */
const singleFile = /\.(nii|nii\.gz|nrrd|mha)$/i

async function receiptKey(path: string, as: string): Promise<string | null> {
  const stats = await stat(path).catch(() => null)
  if (!stats || !singleFile.test(path)) return null
  const { size, mtimeMs, ctimeMs } = stats
  return contentKey('source-file/1', { as, path, size, mtimeMs, ctimeMs })
}

/** Copies an exam's images into the workspace, and adds the key of each to `made`. */
export async function storeImages(
  context: Context,
  row: PlannedRow,
  naming: LabelNaming | undefined,
  made: Set<string>,
): Promise<StoredExam> {
  const workspace = context.workspace()
  const { volumesPath } = workspace
  const receipts: StoredExam['receipts'][number][] = []
  const once = async <Stored extends { key: string }>(
    path: string,
    as: string,
    store: () => Promise<Stored>,
  ): Promise<Stored> => {
    const key = await receiptKey(path, as)
    const known = key === null ? undefined : await findDerived<Stored>(workspace, key)
    if (known) return known
    const result = await store()
    made.add(result.key)
    if (key !== null) receipts.push({ key, result, volumeKeys: [result.key] })
    return result
  }

  const scans: NewExam['scans'][number][] = []
  for (const { sequence, path: sourcePath } of row.scans) {
    const { key, tags, identifiers, ...summary } = await once(sourcePath, 'scan', () =>
      context.run('imaging.storeScan', { sourcePath, volumesPath }),
    )
    if (identifiers.length > 0)
      context.note(
        `The source files hold identifiers (${identifiers.join(', ')}), which were not copied.`,
      )
    scans.push({ sequence, key, summary, tags })
  }
  const segmentations: NewExam['segmentations'][number][] = []
  const imageGrid = scans.at(0)?.summary.grid
  for (const { kind, reader, path: sourcePath } of row.masks) {
    const { key, grid, labels } = await once(sourcePath, 'mask', () =>
      context.run('imaging.storeSegmentation', { sourcePath, volumesPath, imageGrid }),
    )
    if (labels.length === 0)
      throw new InputError(
        `${sourcePath} is an empty mask. Mend it, or empty its cell in the manifest.`,
      )
    const named = naming && kind === 'tumour' ? nameLabels(labels, naming) : labels
    segmentations.push({ kind, reader, key, summary: { grid, labels: named } })
  }
  return { patient: row.patient, exam: row.exam ?? undefined, scans, segmentations, receipts }
}

/**
 * Runs an import, which adds the key of each volume it stores to `made`. However that ends, the
 * new volumes that it did not commit are removed.
 */
export async function leavingNoStrays<Value>(
  context: Context,
  work: (made: Set<string>) => Promise<Value>,
): Promise<Value> {
  const { db, volumesPath, volumePath } = context.workspace()
  const before = new Set(await namesIn(volumesPath))
  const made = new Set<string>()
  try {
    return await work(made)
  } finally {
    const fresh = [...made].filter((key) => !before.has(basename(volumePath(key))))
    const inUse = fresh.length > 0 ? await volumesInUse(db) : undefined
    for (const key of fresh) if (!inUse?.has(key)) await rm(volumePath(key), { force: true })
    // Cancelling kills workers as they write. With another task at work, such a file may be that one's.
    if (context.session.tasks.list().filter(({ state }) => state === 'running').length <= 1) {
      const halfWritten = (await namesIn(volumesPath)).filter((name) => name.endsWith('.partial'))
      await removeAll(halfWritten.map((name) => join(volumesPath, name)))
    }
  }
}
