import { stat } from 'node:fs/promises'
import { join } from 'node:path'
import { InputError } from '../../contract/errors'
import type { ImportSettings, PlannedImage, PlannedRow } from '../../contract/import'
import type { StoredScan, StoredVolume } from '../../contract/jobs/imaging'
import { nameLabels } from '../../rules/labels'
import { type DerivedEntry, findDerived } from '../../store/queries/derived'
import type { NewScan } from '../../store/queries/exams'
import type { NewSegmentation } from '../../store/queries/segmentations'
import { volumesInUse } from '../../store/queries/volumes'
import { contentKey } from '../content-key'
import type { Context } from '../context'
import { namesIn, removeAll } from '../workspace/files'
import { memoised } from './memoised'

/** What a row's image files hold. */
export interface ReadImages {
  readonly scans: readonly NewScan[]
  readonly segmentations: readonly NewSegmentation[]
  /** Cache entries for the source files, so that an unchanged file is not read again. */
  readonly cacheEntries: readonly Omit<DerivedEntry<unknown>, 'examId'>[]
}

/**
 * Formats that keep all voxels in one file, so its size and times show whether the image has
 * changed.
 */
const singleFile = /\.(nii|nii\.gz|nrrd|mha)$/i

async function fileStamp(path: string): Promise<string | null> {
  const stats = await stat(path).catch(() => null)
  return stats && `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`
}

async function sourceFileKey({ path, dicom }: PlannedImage, as: string): Promise<string | null> {
  const paths = dicom?.filePaths ?? (singleFile.test(path) ? [path] : [])
  const stamps = await Promise.all(paths.map(fileStamp))
  if (paths.length === 0 || stamps.includes(null)) return null
  return contentKey('source-file/3', { as, paths, stamps, image: dicom?.imageKey })
}

/**
 * Reads a row's images. If `written` is given, they are also copied into the workspace, and the key
 * of each volume that had to be written is added to it.
 */
export async function readImages(
  context: Context,
  row: PlannedRow,
  { labels: naming, maskPlacement: placement, keepEmptyMasks }: ImportSettings,
  written?: Set<string>,
): Promise<ReadImages> {
  const workspace = context.workspace()
  const cacheEntries: ReadImages['cacheEntries'][number][] = []
  const readCached = async <Stored extends StoredVolume>(
    image: PlannedImage,
    as: string,
    read: () => Promise<Stored>,
  ): Promise<Stored> => {
    const key = await sourceFileKey(image, as)
    if (key === null && !written) return read()
    const known = key && (await findDerived<{ stored: Stored; copy: string }>(workspace, key))
    if (known && known.copy === (await fileStamp(workspace.volumePath(known.stored.key))))
      return known.stored
    if (!written) return memoised(context.session, key ?? '', read)
    const stored = await read()
    if (stored.wasWritten) written.add(stored.key)
    const result = { stored, copy: await fileStamp(workspace.volumePath(stored.key)) }
    if (key !== null) cacheEntries.push({ key, result, volumeKeys: [stored.key] })
    return stored
  }
  const volumesPath = written && workspace.volumesPath

  const noteForRow = (note: string): void =>
    context.note(`${row.patient}${row.exam ? `, ${row.exam}` : ''}: ${note}`)

  const scans: NewScan[] = []
  const geometries: StoredScan['geometry'][] = []
  for (const scan of row.scans) {
    const { sequence, path: sourcePath, dicom, shownAs } = scan
    const { key, tags, identifiers, geometry, frames, secondsPerFrame, notes } = await readCached(
      scan,
      'scan',
      () => context.run('imaging.storeScan', { sourcePath, dicom, shownAs, volumesPath }),
    )
    for (const note of notes) noteForRow(`${sequence}: ${note}`)
    geometries.push(geometry)
    if (identifiers.length > 0 && !row.found)
      context.note(
        `The source files hold identifiers (${identifiers.join(', ')}), which were not copied.`,
      )
    const study = row.found?.studyKey && { [studyKeyTag]: row.found.studyKey }
    const summary = { grid: geometry.grid, frames, secondsPerFrame }
    scans.push({ sequence, key, summary, tags: { ...tags, ...study } })
  }
  const segmentations: NewSegmentation[] = []
  for (const mask of row.masks) {
    const { kind, reader, sequence, path: sourcePath, shownAs } = mask
    const placing = { scans: geometries, imageGrid: mask.grid, placement }
    const { key, grid, labels, notes } = await readCached(mask, JSON.stringify(placing), () =>
      context.run('imaging.storeSegmentation', { sourcePath, shownAs, volumesPath, ...placing }),
    )
    notes.forEach(noteForRow)
    if (labels.every(({ voxelCount }) => voxelCount === 0)) {
      const cause = `${shownAs ?? sourcePath} is an empty mask. Correct it, or leave it out.`
      if (kind !== 'tumour') throw new InputError(cause)
      const keep = {
        action: 'If there is no tumour, keep it',
        setting: 'keepEmptyMasks',
        value: 'true',
      }
      if (!keepEmptyMasks) throw new InputError(cause, keep)
      noteForRow('The mask is empty, which is taken to mean that there is no tumour.')
    }
    const named = naming && kind === 'tumour' ? nameLabels(labels, naming) : labels
    segmentations.push({ kind, reader, sequence, key, summary: { grid, labels: named } })
  }
  return { scans, segmentations, cacheEntries }
}

/** Removes the volumes that an import wrote and did not commit. */
export async function removeUncommittedVolumes(
  context: Context,
  written: ReadonlySet<string>,
): Promise<void> {
  const { db, volumesPath, volumePath } = context.workspace()
  const inUse = written.size > 0 ? await volumesInUse(db) : undefined
  await removeAll([...written].filter((key) => !inUse?.has(key)).map(volumePath))
  // A cancelled worker can leave a partial file. If another task is running, the file may belong to
  // that task, so keep it.
  if (context.session.tasks.list().filter(({ state }) => state === 'running').length <= 1) {
    const halfWritten = (await namesIn(volumesPath)).filter((name) => name.endsWith('.partial'))
    await removeAll(halfWritten.map((name) => join(volumesPath, name)))
  }
}

/** The tag under which a scan keeps the hash of its DICOM study's UID. */
export const studyKeyTag = 'StudyKey'
