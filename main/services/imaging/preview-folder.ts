import { relative } from 'node:path'
import type {
  FolderOptions,
  FolderPreview,
  FolderScan,
  PreviewCell,
  PreviewImage,
} from '../../contract/folder'
import { message, type Note, type Remedy } from '../../contract/messages'
import type { Context, Session } from '../context'
import { examName } from '../import/exam-names'
import { planFolder, type PlannedPatient, type Recognised } from './plan-folder'
import { givenRules, storedRules } from './sequence-rules'

/**
 * The last folder scan. It contains paths and patient ids, so it is kept only in memory, until it
 * is imported or replaced.
 */
const lastScans = new WeakMap<Session, { path: string; scan: FolderScan }>()

export function forgetFolderScan({ session }: Context): void {
  lastScans.delete(session)
}

export async function thumbnailOf(context: Context, id: string): Promise<string | null> {
  const image = lastScans.get(context.session)?.scan.images.find((found) => found.id === id)
  return image ? context.run('imaging.thumbnail', { path: image.path, dicom: image.dicom }) : null
}

export interface FolderPlan {
  readonly scan: FolderScan
  readonly patients: readonly PlannedPatient[]
}

/** Plans the import from the last scan of this folder, and scans the folder if there is none. */
export async function loadPlan(context: Context, options: FolderOptions): Promise<FolderPlan> {
  const { path } = options
  const { saved } = await storedRules(context)
  const rules = [...(await givenRules(context, options)), ...saved]
  const last = lastScans.get(context.session)
  const onProgress = (done: number, total: number): void => {
    context.progress('Reading headers', done, total)
  }
  const scan =
    last?.path === path ? last.scan : await context.run('imaging.scanFolder', { path }, onProgress)
  lastScans.set(context.session, { path, scan })
  return { scan, patients: planFolder(scan, rules, options) }
}

export function folderNotes({ scan, patients }: FolderPlan): Note[] {
  const exams = patients.flatMap((patient) => patient.exams)
  const cells = exams.flatMap((exam) => exam.cells)
  const inState = (wanted: PreviewCell['state']): number =>
    cells.filter(({ state }) => state === wanted).length
  const choose = { action: 'Say what an image is', setting: 'choices' }
  const counted: [number, string, ...Remedy[]][] = [
    [
      patients.filter(({ getsPseudonym }) => getsPseudonym).length,
      'Patients whose id is replaced by a pseudonym',
      { action: 'Choose which ids are replaced', setting: 'ids' },
    ],
    [
      inState('duplicate'),
      'Sequences left out because several images fit',
      choose,
      { action: 'Take one by a rule', setting: 'duplicates' },
    ],
    [
      inState('unsure'),
      'Sequences left out because they are only a guess',
      choose,
      { action: 'Take the guesses', setting: 'acceptUnsure', value: 'true' },
    ],
    [inState('damaged'), 'Sequences that cannot be read'],
    [
      exams.flatMap(({ others }) => others).filter(({ sequence }) => sequence === null).length,
      'Images left out because no rule matches them',
      { action: 'Add rules', setting: 'rules' },
    ],
  ]
  return [
    ...(scan.identifiers.length > 0
      ? [`The source holds identifiers (${scan.identifiers.join(', ')}). They are not copied.`]
      : []),
    ...counted
      .filter(([count]) => count > 0)
      .map(([count, what, ...remedies]) => message(`${what}: ${count}.`, ...remedies)),
    ...scan.skipped.map(({ reason, count }) => `Files skipped (${count}): ${reason}`),
  ]
}

const usualOrder = ['t1', 't1ce', 't2', 'flair']

export async function previewFolder(
  context: Context,
  options: FolderOptions,
): Promise<FolderPreview> {
  const plan = await loadPlan(context, options)
  const { scan, patients } = plan
  const found = new Set(
    patients.flatMap(({ exams }) =>
      exams.flatMap(({ cells }) => cells.map(({ sequence }) => sequence)),
    ),
  )
  const rank = (name: string): number => (name === 'mask' ? 2 : usualOrder.includes(name) ? 0 : 1)
  const sequences = [
    ...new Set([...usualOrder.filter((name) => found.has(name)), ...[...found].sort()]),
  ].sort((a, b) => rank(a) - rank(b))
  const shown = ({ image, sequence, doubt }: Recognised, isTaken: boolean): PreviewImage => {
    const { id, name, protocol, seriesNumber, frames, tags, problem } = image
    const [source, size] = [relative(options.path, image.path), image.grid?.size ?? null]
    return {
      id,
      name: name || (protocol ?? ''),
      seriesNumber,
      frames,
      tags,
      problem,
      source,
      size,
      sequence,
      doubt,
      isTaken,
    }
  }
  const rows = patients.flatMap(({ id, getsPseudonym, exams }) =>
    exams.map(({ exam, cells, others }, position) => ({
      patient: id,
      getsPseudonym,
      exam: exam.name ?? examName(position),
      cells: sequences.map((sequence): PreviewCell => {
        const cell = cells.find((candidate) => candidate.sequence === sequence)
        const images =
          cell?.candidates.map((candidate) => shown(candidate, cell.taken.includes(candidate))) ??
          []
        return { sequence, state: cell?.state ?? 'gap', images }
      }),
      others: others.map((other) => shown(other, false)),
    })),
  )
  return {
    fileCount: scan.fileCount,
    sequences,
    rows,
    identifiers: scan.identifiers,
    notes: folderNotes(plan),
  }
}
