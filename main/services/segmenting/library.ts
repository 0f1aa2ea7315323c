import { readFile } from 'node:fs/promises'
import { InputError } from '../../contract/errors'
import type { SegmenterFile } from '../../contract/jobs/segmenting'
import {
  type SegmenterChoice,
  type SegmenterSummary,
  shippedSegmenter,
} from '../../contract/segmenting'
import { writeAtomically } from '../../formats/write-atomically'
import { insertSegmenter, listSegmenters } from '../../store/queries/segmenters'
import type { Context } from '../context'
import { requireWritable } from '../workspace/opening'

/**
 * The chosen segmenter. With no file, it is the shipped one, which has a file for each set of
 * sequences.
 */
export interface ChosenSegmenter {
  readonly id: string
  readonly file: SegmenterFile | null
}

/** The sequences that the shipped segmenter can use. */
export const shippedSequences = ['t1ce', 'flair']

export function summaryOf({ path: _path, ...summary }: SegmenterFile): SegmenterSummary {
  return summary
}

export async function storedSegmenter(context: Context, id: string): Promise<SegmenterFile> {
  const { workspace } = context.session
  const held = workspace ? await listSegmenters(workspace.db) : []
  const summary = held.find((own) => own.id === id)
  if (workspace && summary)
    return { ...summary, path: workspace.segmenterPath(summary.fingerprint) }
  const ids = [shippedSegmenter, ...held.map((own) => own.id)].join(', ')
  throw new InputError(
    `There is no segmenter "${id}" here, only ${ids}. Choose its file, or import that into the workspace.`,
  )
}

export async function chooseSegmenter(
  context: Context,
  { segmenter = shippedSegmenter, segmenterPath: path }: SegmenterChoice,
): Promise<ChosenSegmenter> {
  if (path === undefined && segmenter === shippedSegmenter) return { id: segmenter, file: null }
  const file = await (path === undefined
    ? storedSegmenter(context, segmenter)
    : context.run('segmenting.describe', { path }))
  return { id: file.id, file }
}

/**
 * Finds the segmenter's file for an exam's sequences, and remembers the answer for each set of
 * sequences.
 */
export function fileFinder(
  context: Context,
  { id, file }: ChosenSegmenter,
): (available: readonly string[]) => Promise<SegmenterFile> {
  const { resourcesPath } = context.session
  const shipped = new Map<string, Promise<SegmenterFile | null>>()
  const shippedFor = (sequences: readonly string[]): Promise<SegmenterFile | null> => {
    const found =
      shipped.get(sequences.join()) ??
      context.run('segmenting.describeShipped', { resourcesPath, sequences })
    shipped.set(sequences.join(), found)
    return found
  }
  return async (available) => {
    const found =
      file ??
      (await shippedFor(shippedSequences.filter((sequenceSet) => available.includes(sequenceSet))))
    const absent = (found?.sequences ?? shippedSequences).filter(
      (sequence) => !available.includes(sequence),
    )
    if (found && absent.length === 0) return found
    throw new InputError(
      `The segmenter ${id} needs ${absent.join(found ? ' and ' : ' or ')}, and the exam has ${available.join(', ') || 'no scans'}.`,
      ...(available.length > 0
        ? [
            {
              action: 'If it has another name, say so',
              setting: 'sequenceNames',
              example: `${absent[0]}=NAME`,
            },
          ]
        : []),
    )
  }
}

/** The file that the segmenter uses for an exam with all its sequences. */
export function fullFile(context: Context, chosen: ChosenSegmenter): Promise<SegmenterFile> {
  return fileFinder(context, chosen)(chosen.file?.sequences ?? shippedSequences)
}

/** Copies a segmenter into the workspace. Its file is whole before its row is committed. */
export async function keepSegmenter(context: Context, file: SegmenterFile): Promise<SegmenterFile> {
  const workspace = requireWritable(context)
  const path = workspace.segmenterPath(file.fingerprint)
  if (path !== file.path) await writeAtomically(path, await readFile(file.path))
  await insertSegmenter(workspace.db, summaryOf(file))
  return { ...file, path }
}

/**
 * Like `chooseSegmenter`, but also copies a file into the workspace, so that its masks can be
 * corrected later.
 */
export async function chooseAndKeep(
  context: Context,
  choice: SegmenterChoice,
): Promise<ChosenSegmenter> {
  const { id, file } = await chooseSegmenter(context, choice)
  return { id, file: file && (await keepSegmenter(context, file)) }
}
