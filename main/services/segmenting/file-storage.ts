import { isAbsolute, join } from 'node:path'
import type { ManifestExam } from '../masks/manifest'
import type { Storage } from '../preprocessing/steps'
import type { UnreadExam } from './place-exam'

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
