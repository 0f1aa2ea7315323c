import type { Segmenter } from '../../engine/segmenter/segmenter'
import { readSealedText, seal, type SealedFormat, unseal } from '../sealed-file'
import { writeAtomically } from '../write-atomically'
import { segmenterFile } from './schema'

const format: SealedFormat<Segmenter> = {
  format: 'gyrus-segmenter',
  version: 1,
  noun: 'segmenter',
  advice: 'Choose a .gyrus-segmenter file, as training a segmenter writes.',
  limits: { bytes: 20 * 2 ** 20, depth: 8 },
  schema: segmenterFile,
}

export interface OpenSegmenter {
  readonly path: string
  readonly fingerprint: string
  readonly segmenter: Segmenter
}

export async function readSegmenter(path: string): Promise<OpenSegmenter> {
  const { content, fingerprint } = unseal(format, path, await readSealedText(format, path))
  return { path, fingerprint, segmenter: content }
}

/** Returns the file's fingerprint. */
export async function writeSegmenter(path: string, segmenter: Segmenter): Promise<string> {
  const { text, fingerprint } = seal(format, segmenterFile.encode(segmenter))
  await writeAtomically(path, text)
  return fingerprint
}
