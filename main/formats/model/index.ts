import { InputError } from '../../contract/errors'
import { passesProbe } from '../../engine/model/probe'
import { damaged, readSealedText, seal, type SealedFormat, unseal } from '../sealed-file'
import { type ModelFile, modelFile } from './schema'
import { formatVersion, upgradeContent } from './upgrade'

export const modelLimits = { bytes: 200 * 2 ** 20, depth: 32 } as const

const format: SealedFormat<ModelFile> = {
  format: 'gyrus-model',
  version: formatVersion,
  noun: 'model',
  advice: 'Choose a .gyrus file, as a run writes.',
  limits: modelLimits,
  schema: modelFile,
  upgrade: upgradeContent,
}

export interface OpenModel {
  readonly path: string
  readonly fingerprint: string
  readonly file: ModelFile
  /**
   * The file's text as it was read. Copying this keeps the fingerprint the same in any later
   * release.
   */
  readonly text: string
}

export function encodeModel(file: ModelFile): { text: string; fingerprint: string } {
  return seal(format, modelFile.parse(file))
}

export function decodeModel(path: string, text: string): OpenModel {
  const { content: file, fingerprint } = unseal(format, path, text)
  if (file.fitted && !passesProbe(file.fitted.model, file.fitted.probe))
    throw damaged(path, 'it does not give the predictions that it stores for its test rows')
  return { path, fingerprint, file, text }
}

export async function readModel(path: string): Promise<OpenModel> {
  return decodeModel(path, await readSealedText(format, path))
}

export function requireFitted({ path, file }: OpenModel): NonNullable<ModelFile['fitted']> {
  if (file.fitted) return file.fitted
  throw new InputError(`${path} cannot predict. ${file.notice}`, {
    action: 'Ask whoever trained it to export it with the training rows',
    setting: 'includeTrainingRows',
    value: 'true',
    call: 'models.export',
  })
}
