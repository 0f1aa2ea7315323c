import { mkdtemp } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { isAbsolute, join } from 'node:path'
import type { ManifestExam } from '../masks/manifest'
import type { Storage } from '../preprocessing/steps'
import { remove } from '../workspace/files'
import type { UnreadExam } from './place-exam'

/** Lends `work` a folder, which is removed however that ends. */
export async function withScratchFolder<Value>(
  work: (folder: string) => Promise<Value>,
): Promise<Value> {
  const folder = await mkdtemp(join(tmpdir(), 'gyrus-'))
  try {
    return await work(folder)
  } finally {
    await remove(folder)
  }
}

/** For work with no workspace: a source's key is its path, and nothing is cached. */
export function fileStorage(folder: string): Storage {
  return {
    volumePath: (key) => (isAbsolute(key) ? key : join(folder, `${key}.nrrd`)),
    find: () => Promise.resolve(undefined),
    save: () => Promise.resolve(),
  }
}

/** A manifest's exam, keyed for `fileStorage`. */
export function fileExam({ subject, scans, masks }: ManifestExam): UnreadExam {
  const brain = masks.find(({ kind }) => kind === 'brain')
  return {
    subject,
    scans: scans.map(({ sequence, path }) => ({ sequence, key: path })),
    brain: brain && { key: brain.path },
  }
}
